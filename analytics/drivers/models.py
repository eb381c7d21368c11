"""Two models of whether a side is liked, given its answers on the axes: boosted trees and a logistic one.

Both are fitted to `counts[pattern, liked]`, which gives the same model as one row for each side.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from voicerank.analytics.arrays import Floats, sigmoid
from voicerank.errors import VoicerankError

if TYPE_CHECKING:
    import xgboost

ROUNDS = 30
TREES = {
    "objective": "binary:logistic",
    "tree_method": "exact",
    "max_depth": 3,
    "learning_rate": 0.6,
    "base_score": 0.5,
    "nthread": 1,
}
RIDGE = 0.25
"""Keeps a weight finite when an axis always agrees with the overall vote."""


def load_libraries() -> None:
    """Import XGBoost and SHAP, which takes two seconds. XGBoost needs a library that pip cannot install."""
    try:
        import_module("xgboost")
    except ValueError as error:  # The base of XGBoostError, which cannot be imported when this fails.
        raise VoicerankError(
            "Drivers are found with XGBoost, which could not load its OpenMP library. On macOS, run "
            "`brew install libomp`; on Windows, install the Microsoft Visual C++ Redistributable; on Linux, libgomp. "
            "Then start voicerank again."
        ) from error
    import_module("shap")


def boost(answers: Floats, counts: Floats) -> xgboost.Booster:
    load_libraries()
    import xgboost

    pattern, liked = np.nonzero(counts)
    data = xgboost.DMatrix(answers[pattern], liked, weight=counts[pattern, liked], nthread=1)
    return xgboost.train(TREES, data, ROUNDS)


def boosted_chance(model: xgboost.Booster, answers: Floats) -> Floats:
    return np.asarray(model.inplace_predict(answers), dtype=np.float64)


def shap_values(model: xgboost.Booster, answers: Floats) -> Floats:
    """By pattern and axis, in log-odds: TreeSHAP (Lundberg, Erion and Lee 2018)."""
    import shap

    return np.asarray(shap.TreeExplainer(model).shap_values(answers), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Logistic:
    weights: Floats
    """One for each column of `terms`; the first are the axes'."""
    bread: Floats
    """The inverse Hessian, by which the gradients move the weights."""

    def chance(self, answers: Floats) -> Floats:
        return sigmoid(terms(answers) @ self.weights)


def terms(answers: Floats) -> Floats:
    """A yes on each axis, a missing answer on each, and a constant."""
    return np.column_stack([np.nan_to_num(answers), np.isnan(answers), np.ones(len(answers))])


def logistic(answers: Floats, counts: Floats) -> Logistic:
    design, sides = terms(answers), counts.sum(axis=1)
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        chance = sigmoid(design @ weights)
        bread = np.linalg.inv((design.T * sides * chance * (1 - chance)) @ design + RIDGE * np.eye(len(weights)))
        step = bread @ (design.T @ (counts[:, 1] - sides * chance) - RIDGE * weights)
        weights = weights + step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-8:
            break
    return Logistic(weights, bread)
