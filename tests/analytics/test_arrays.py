"""The array helpers against NumPy's and SciPy's own."""

import numpy as np
import pytest
from scipy.special import expit

from voicerank.analytics.arrays import numbered, sigmoid


@pytest.mark.parametrize("largest", [1, 300, 10**9, 2**62])
@pytest.mark.parametrize("count", [0, 1, 1_024])
def test_keys_are_numbered_as_by_unique(largest, count):
    generator = np.random.default_rng(count)
    keys = generator.choice(generator.integers(0, largest, 200), count)
    for found, expected in zip(numbered(keys), np.unique(keys, return_inverse=True), strict=True):
        assert found.tolist() == expected.tolist()


def test_the_sigmoid_keeps_its_tails():
    log_odds = np.array([-np.inf, -900, -50, -1, 0, 50, 900, np.inf])
    assert sigmoid(log_odds) == pytest.approx(expit(log_odds), rel=1e-12, abs=1e-300)
