"""What the preference model says in words."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from voicerank.analytics.inference.ranks import clearly_above
from voicerank.questions.leading import who_leads_where
from voicerank.questions.parts import name_of, noun_of, opened
from voicerank.questions.preference import board_wording
from voicerank.questions.preference.driver_model import Model
from voicerank.wording import capitalised, counted, listed, spoken

IMPORTANCE = (
    "XGBoost predicts whether a clip was liked (preferred, or both were good) from the same yes or no on each axis. "
    "The mean absolute SHAP value is how far an axis moves that prediction, in log-odds. The effect is the change "
    "in the predicted chance when the axis turns from no to yes."
)
ASSOCIATION = "These are associations, not causes: axes that are answered after the choice lean toward the winner."
ACCURACY = (
    "Accuracy is the share of clips, two to a vote, for which the model rightly says whether they were liked. "
    "The baseline always gives the commoner answer of the training votes. On decisive votes, chance is 50%."
)
GAINS = (
    "A gain is the system's SHAP value minus that of the opponents it met, in log-odds, averaged over its votes. "
    "It is clear when it is beyond chance after allowing for the number of axes."
)
_THIN_BELOW = 300
_FEWEST_TO_TELL = 60
"""With fewer votes the intervals are too narrow, and name an axis by chance in over 5% of studies."""


def headline(models: Sequence[Model]) -> str:
    if len(models) == 1:
        first = _strongest(models[0])
        if (votes := len(models[0].patterns.votes)) < _FEWEST_TO_TELL:
            return opened(models[0].rows, f"{votes} votes are too few to tell which axes go with being preferred.")
        if not first:
            return opened(models[0].rows, "no axis clearly goes with being preferred.")
        verb = "goes" if len(first) == 1 else "go"
        close = "; the votes do not say which matters more" if len(first) > 1 else ""
        return opened(models[0].rows, f"{listed(first, 6)} {verb} most with being preferred{close}.")
    strongest = ((name_of(model.labels), _strongest(model)) for model in models)
    leaders = [(name, first[0] if len(first) == 1 else None) for name, first in strongest]
    return capitalised(who_leads_where(leaders, noun_of(models[0].labels, "slice"), "goes most with being preferred"))


def accuracy(model: Model) -> str:
    def mean(column: str, weight: str = "votes") -> str:
        share = model.accuracy.select((pl.col(column) * pl.col(weight)).sum() / pl.col(weight).sum()).item()
        return f"{share:.1%}"

    said = (
        f"on {model.tested_on} that it was not trained on, the model is right {mean('accuracy')} of the time, against "
        f"{mean('baseline')} for always giving the commoner answer and {mean('logistic')} for a logistic model."
    )
    if model.accuracy["decisive_votes"].sum():
        said += f" On decisive votes alone it is right {mean('decisive_accuracy', 'decisive_votes')} of the time."
    return said


def gains(system: str, table: pl.DataFrame) -> str:
    won = [spoken(axis) for axis in table.filter("clear", pl.col("gain") > 0)["axis"]]
    lost = [spoken(axis) for axis in table.filter("clear", pl.col("gain") < 0)["axis"].reverse()]
    clauses = [
        f"{verb} on {listed(axes, 6)}" if len(axes) <= 2 else f"{verb} most on {listed(axes[:2])}"
        for verb, axes in (("gains", won), ("loses", lost))
        if axes
    ]
    if won and not lost:
        clauses.append("shows no clear loss")
    said = ", and ".join(clauses) or "neither clearly gains nor loses on any axis"
    return f"{system} {said}."


def notes(model: Model) -> list[str]:
    patterns = model.explanation.patterns
    said = [board_wording.allowance(model.explanation.importance.uncertainty)]
    if model.holdout:
        said.append(f"The model was trained, and is explained, without {listed(model.holdout)}.")
    if left_out := int((~model.used).sum()):
        said.append(f"Left out: {counted(left_out, 'vote')} with a plain tie overall, or with no answer on any axis.")
    gaps = np.flatnonzero(np.isnan(patterns.answers).any(axis=0))
    if axes := listed((spoken(patterns.axes[gap]) for gap in gaps), 6):
        said.append(f"Some votes have no yes or no on {axes}. Each axis is averaged over the votes that do.")
    if len(patterns.votes) < _THIN_BELOW:
        said.append(f"With fewer than {_THIN_BELOW} votes, the trees are rough and these numbers are provisional.")
    return said


def _strongest(model: Model) -> list[str]:
    """The axes that none is clearly above, if any of them clearly has an effect: a mean size is never zero."""
    size, effect = model.explanation.importance, model.explanation.effect
    first = clearly_above(size.value, size.uncertainty.p_values(size.value)).sum(axis=0) == 0
    if not (first & effect.is_clear).any() or len(model.patterns.votes) < _FEWEST_TO_TELL:
        return []
    first |= model.explanation.twins[first].any(axis=0)
    names = np.array([spoken(axis) for axis in model.patterns.axes], dtype=object)
    names[effect.is_clear & (effect.value < 0)] += " (in reverse)"
    return [names[axis] for axis in np.argsort(-size.value, kind="stable") if first[axis]]
