"""Machine scores by system: their means, the share of clips with a fault, and the measures that collapse."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.analytics.inference.additive import Design
from voicerank.analytics.inference.means import estimate_means
from voicerank.analytics.inference.ranks import clearly_above, rank_range
from voicerank.analytics.inference.strata import Group, groups_of
from voicerank.analytics.measures.definitions import MEASURES, describe, in_order
from voicerank.analytics.ratings.controls import roles

FAULTY_SHARE = 0.1
"""A measure with limits collapses when this share of a system's clips lies outside them."""
COLLAPSE_IN_SPREADS = 2
"""Any other does when a system trails the others' median by this many standard deviations of one system's clips."""


def with_faults(scores: pl.DataFrame) -> pl.DataFrame:
    """Adds `faulty` to rows with `measure` and `value`. It is null for a measure that has no limits.

    A speaker similarity with no `segments` behind it is another tool's, to a reference voice, and has none either.
    """
    limits = {name: measure.sound for name, measure in MEASURES.items() if measure.sound}
    low, high = (
        pl.col("measure").replace_strict(list(limits), [float(ends[side]) for ends in limits.values()], default=None)
        for side in (0, 1)
    )
    is_whole = pl.col("segments") == 0 if "segments" in scores.columns else pl.lit(False)
    is_foreign = (pl.col("measure") == "speaker_similarity") & is_whole
    return scores.with_columns(faulty=pl.when(~is_foreign).then(~pl.col("value").is_between(low, high)))


def summarise(scores: pl.DataFrame) -> pl.DataFrame:
    """From whole clips' `system sentence_code measure value`, and any strata: each measure's systems, the best first.

    Systems that no stratum connects are in different `group`s, numbered from 1.
    """
    by_measure = with_faults(scores).partition_by("measure", as_dict=True)
    return pl.concat(
        _by_system(by_measure[name,][group.rows], name, group.stratum).with_columns(group=number)
        for name in in_order({name for (name,) in by_measure})
        for number, group in enumerate(groups_in(by_measure[name,], name), start=1)
    )


def collapses(summary: pl.DataFrame) -> pl.DataFrame:
    """The rows of a summary in which a measure collapses, with the `typical` mean: the other systems' median."""
    found = []
    for (name, _), systems in summary.group_by("measure", "group", maintain_order=True):
        measure, mean = describe(name), systems["mean"].to_numpy()
        spread, has_limits = systems["spread"].fill_null(0).to_numpy(), systems["faulty"].count() > 0
        # Neither a reference nor an anchor sets the standard.
        standard = has_limits | (systems["rank"].is_not_null().to_numpy() & (spread > 1e-6))
        others = (mean[standard & (np.arange(len(mean)) != place)] for place in range(len(mean)))
        systems = systems.with_columns(typical=np.array([np.median(rest) if len(rest) else np.nan for rest in others]))
        if has_limits:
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


def checkable(summary: pl.DataFrame) -> set[str]:
    """The systems for which some measure could collapse: it has limits, or there is a rival with several clips."""
    ranked = pl.col("rank").is_not_null() & (pl.col("clips") > 1)
    has_rival = ranked & (ranked.sum().over("measure", "group") > 1)
    return set(summary.filter(pl.col("faulty").is_not_null() | has_rival)["system"])


def without_references(scores: pl.DataFrame) -> pl.DataFrame:
    """Without the scores that a system got for being held against itself."""
    perfect = {name: measure.perfect for name, measure in MEASURES.items() if measure.perfect is not None}
    distance = (
        pl.col("value") - pl.col("measure").replace_strict(perfect, default=None, return_dtype=pl.Float64)
    ).abs()
    return scores.remove((distance.max().over("system", "measure") < 1e-3).fill_null(False))


def groups_in(clips: pl.DataFrame, name: str) -> list[Group]:
    """The groups of systems that compare on one measure. A measure of faults has no strata."""
    system, sentence = clips["system"].rank("dense").to_numpy() - 1, clips["sentence_code"].to_numpy()
    if with_faults(clips)["faulty"].count() or not describe(name).better:
        return [Group(np.arange(clips.height), None, (), pl.DataFrame())]
    return groups_of(system.astype(np.intp), sentence, clips["value"].to_numpy(), clips)


def _by_system(clips: pl.DataFrame, name: str, stratum: Ints | None) -> pl.DataFrame:
    system = (clips["system"].rank("dense").to_numpy() - 1).astype(np.intp)
    values, sentence = clips["value"].to_numpy(), clips["sentence_code"].to_numpy()
    mean, uncertainty = estimate_means(values, system, sentence, stratum=stratum)
    design = Design(system, np.zeros_like(system) if stratum is None else stratum)
    level = values - design.offsets(design.solve(values))
    systems = (
        clips.with_columns(value=level)
        .group_by("system", "measure")
        .agg(clips=pl.len().cast(pl.Int64), faulty=pl.col("faulty").mean(), spread=pl.col("value").std())
        .sort("system")
    )
    better, is_known = describe(name).better, systems["clips"].to_numpy() > 1
    is_measured = systems["system"].is_in(without_references(clips)["system"].implode())
    competes = (roles(systems["system"].to_list()).is_null() & is_measured).to_numpy() & bool(better)
    merit, margin = np.where(is_known, mean * better, np.nan), uncertainty.of_parameters().margin()
    above = clearly_above(merit, uncertainty.p_values(merit), competes[:, None] & competes[None, :])
    places = rank_range(above, int(competes.sum()))
    # The fit can pass the end of a measure's range, such as an error rate of zero.
    ends = values.min(), values.max()
    table = systems.select(
        "system",
        "measure",
        mean=mean.clip(*ends),
        low=pl.when(pl.Series(is_known)).then(np.minimum(mean - margin, ends[1])),
        high=pl.when(pl.Series(is_known)).then(np.maximum(mean + margin, ends[0])),
        clips="clips",
        faulty="faulty",
        spread="spread",
        **{column: pl.when(pl.Series(competes)).then(place) for column, place in places.items()},
    )
    return table.sort(pl.Series(mean.round(12)), descending=better >= 0, maintain_order=True)
