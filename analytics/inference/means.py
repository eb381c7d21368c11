"""Means of values that have no fixed scale, such as machine scores and speeds, with their uncertainty."""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, sum_by
from voicerank.analytics.inference.additive import Design
from voicerank.analytics.inference.clusters import Gradients
from voicerank.analytics.inference.uncertainty import Uncertainty, estimate


def estimate_means(
    values: Floats, system: Ints, sentence: Ints, stratum: Ints | None = None
) -> tuple[Floats, Uncertainty]:
    """Each system's mean at the same mix of strata. A sentence's code is 0 for none."""
    counts = sum_by(system, None, 0)
    mean = sum_by(system, values, 0) / counts
    residual = values - mean[system]
    codes = {"rater": np.zeros_like(sentence), "sentence": sentence}
    shift = dict.fromkeys(codes, float(residual.std()))
    plain = estimate(Gradients([system], [residual], len(counts)), np.diag(1 / counts), codes, usual_shift=shift)
    return (mean, plain) if stratum is None else Design(system, stratum).means(values, plain, codes)


def margin_of_mean(values: Floats, sentence: Ints) -> float:
    """Half the width of the 95% interval of the mean of all the values."""
    _, uncertainty = estimate_means(values, np.zeros(len(values), dtype=np.intp), sentence)
    return float(uncertainty.of_parameters().margin()[0])
