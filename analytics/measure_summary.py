"""Machine scores by system: their means, the share of clips with a fault, and the measures that collapse."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints, sum_by
from voicerank.analytics.clusters import Scores
from voicerank.analytics.measures import MEASURES, describe, in_order
from voicerank.analytics.ranks import clearly_above, rank_range
from voicerank.analytics.uncertainty import Uncertainty, estimate

FAULTY_SHARE = 0.1
"""A measure with limits collapses when this share of a system's clips lies outside them."""
COLLAPSE_IN_SPREADS = 2
"""Any other does when a system trails the others' median by this many standard deviations of one system's clips."""


def is_faulty() -> pl.Expr:
    """Of rows with `measure` and `value`. Null for a measure that has no limits."""
    limits = {name: measure.sound for name, measure in MEASURES.items() if measure.sound}
    low, high = (
        pl.col("measure").replace_strict(list(limits), [float(ends[side]) for ends in limits.values()], default=None)
        for side in (0, 1)
    )
    return ~pl.col("value").is_between(low, high)


def margins(values: Floats, group: Ints, sentence: Ints, rater: Ints | None = None) -> Floats:
    """Half the width of the interval of each group's mean. Codes of sentences and raters are 0 for none."""
    return _of_means(values, group, sentence, rater).of_parameters().margin()


def _of_means(values: Floats, group: Ints, sentence: Ints, rater: Ints | None = None) -> Uncertainty:
    counts = np.bincount(group).astype(np.float64)
    residual = values - (sum_by(group, values, len(counts)) / counts)[group]
    codes = {"rater": np.zeros_like(sentence) if rater is None else rater, "sentence": sentence}
    scores = Scores([group], [residual], len(counts))
    return estimate(scores, np.diag(1 / counts), codes, usual_shift=dict.fromkeys(codes, float(residual.std())))


def summarise(scores: pl.DataFrame) -> pl.DataFrame:
    """From whole clips' `system sentence_code measure value`: each measure's systems, the best first."""
    by_measure = scores.with_columns(faulty=is_faulty()).partition_by("measure", as_dict=True)
    return pl.concat(_by_system(by_measure[name,], name) for name in in_order({name for (name,) in by_measure}))


def collapses(summary: pl.DataFrame) -> pl.DataFrame:
    """The rows of a summary in which a measure collapses, with the `typical` mean: the other systems' median."""
    found = []
    for (name,), systems in summary.group_by("measure", maintain_order=True):
        measure, mean = describe(name), systems["mean"].to_numpy()
        spread = systems["spread"].fill_null(0).to_numpy()
        # A system that served as the reference scores the same on every clip, and sets no standard.
        standard = np.ones(len(mean), dtype=bool) if measure.sound else spread > 1e-6
        others = (mean[standard & (np.arange(len(mean)) != place)] for place in range(len(mean)))
        systems = systems.with_columns(typical=np.array([np.median(rest) if len(rest) else np.nan for rest in others]))
        if measure.sound:
            collapsed = pl.col("faulty") >= FAULTY_SHARE
        elif measure.better and standard.any():
            best_case = pl.col("high" if measure.better > 0 else "low")
            behind = measure.better * (pl.col("typical").fill_nan(None) - pl.col("mean"))
            collapsed = (behind > COLLAPSE_IN_SPREADS * np.median(spread[standard])) & (
                measure.better * (pl.col("typical") - best_case) > 0
            )
        else:
            collapsed = pl.lit(False)
        found.append(systems.filter(collapsed).fill_nan(None))
    return pl.concat(found)


def _by_system(clips: pl.DataFrame, name: str) -> pl.DataFrame:
    group = clips["system"].rank("dense").to_numpy() - 1
    uncertainty = _of_means(clips["value"].to_numpy(), group, clips["sentence_code"].to_numpy())
    margin = pl.Series(uncertainty.of_parameters().margin())
    value, known = pl.col("value"), pl.col("clips") > 1
    means = (
        clips.group_by("system", "measure")
        .agg(mean=value.mean(), clips=pl.len().cast(pl.Int64), faulty=pl.col("faulty").mean(), spread=value.std())
        .sort("system")
    )
    merit = means.select(pl.when(known).then(pl.col("mean") * describe(name).better)).to_series().to_numpy()
    places = rank_range(clearly_above(merit, uncertainty.p_values(merit)), len(merit))
    table = means.select(
        "system",
        "measure",
        "mean",
        pl.when(known).then(pl.col("mean") - margin).alias("low"),
        pl.when(known).then(pl.col("mean") + margin).alias("high"),
        "clips",
        "faulty",
        "spread",
        **places,
    )
    return table.sort("mean", descending=describe(name).better >= 0, maintain_order=True)
