"""How the ranking and its intervals settle as raters or sentences are added."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.inference.correlation import spearman_by_row
from voicerank.analytics.pairwise.bradley_terry import maximise
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.planning.subsamples import Units, connected_subsets
from voicerank.analytics.threads import room_for_threads

TARGET = 0.95
USUAL_DRAWS = 200
FEWEST_DRAWS = 10
BAND = (0.025, 0.975)
PRIOR_PRECISION = 0.02
"""The precision of a normal prior on each strength. It keeps a sweep finite and puts an unheard system mid-field."""
_FEWEST_WIDTHS = 5
_MANY_SYSTEMS = 50
_CELLS_PER_BATCH = 2_000_000
_CELLS_PER_SIZE = 250_000
_VOTES_PER_SIZE = 400_000
_VOTES_PER_BOARD = 10_000
"""What setting up one board costs, as the number of votes that take as long."""


@dataclass(frozen=True, eq=False)
class Curve:
    table: pl.DataFrame
    draws: int
    systems: int


def budget_of(curve: pl.DataFrame) -> int | None:
    """The smallest size from which mean ρ stays at or above `TARGET`. The whole study does not count."""
    stays = curve[:-1].drop_nulls("rho").filter((pl.col("rho") >= TARGET).cast(pl.Int8).cum_min(reverse=True) == 1)
    return None if stays.is_empty() else int(stays["size"][0])


def sizes_up_to(count: int) -> list[int]:
    """Round numbers, half of `count`, and `count`."""
    if count <= 12:
        return list(range(1 if count <= 4 else 2, count + 1))
    steps = (1, 2, 3, 5, 7) if count <= 200 else (1, 2, 5)
    round_numbers = [step * 10**power for power in range(9) for step in steps]
    half = count // 2
    kept = [size for size in round_numbers if (2 if count < 50 else 5) <= size < 0.8 * count]
    return sorted({*(size for size in kept if abs(size - half) > 0.1 * half), half, count})


def curve(units: Units, systems: int, draws: int | None, seed: int) -> Curve:
    """For connected votes. By default `USUAL_DRAWS` draws, or fewer for a board of dozens of systems."""
    generator = np.random.default_rng(seed)
    count = draws or int(np.clip(_CELLS_PER_SIZE // systems**2, FEWEST_DRAWS, USUAL_DRAWS))
    # Fewer votes than systems cannot connect them. Half and the whole are always drawn.
    fewest = min(units.count * systems / len(units.votes), units.count // 2)
    sizes = [size for size in sizes_up_to(units.count) if size >= fewest]
    subsets = connected_subsets(units.votes, systems, count, generator)
    batch = max(1, _CELLS_PER_BATCH // max(units.count, len(units.votes.systems) ** 2))
    with room_for_threads(), ThreadPoolExecutor(1) as pool:
        widths = pool.submit(_widths, units, sizes, subsets, draws, generator.spawn(1)[0])
        found = [_agreement(units, sizes, subsets[done : done + batch], generator) for done in range(0, count, batch)]
        rho, halves = np.concatenate(found, axis=2)
    table = pl.DataFrame(
        {
            "size": size,
            **_summary(rho[row], "rho", "rho"),
            **_summary(width, "interval_width", "width"),
            **_summary(halves[row], "halves_rho", "halves"),
            "votes": round(len(units.votes) * size / units.count),
            "width_draws": len(width),
        }
        for row, (size, width) in enumerate(zip(sizes, widths.result(), strict=True))
    )
    return Curve(table.fill_nan(None), count, systems)


def strengths(scored: Floats) -> Floats:
    """Bradley-Terry for a stack of studies at once, under a weak prior."""
    size = scored.shape[1]
    return maximise(scored, np.zeros(size), PRIOR_PRECISION * np.eye(size), tolerance=1e-5)


def _agreement(units: Units, sizes: list[int], subsets: Ints, generator: np.random.Generator) -> Floats:
    """For each size and draw: ρ against all the units, and between two sets that share none."""
    shuffled = np.stack([generator.permutation(units.count) for _ in subsets])
    full = strengths(units.scored_by_all[subsets[:, :, None], subsets[:, None, :]])
    found = np.full((2, len(sizes), len(subsets)), np.nan)
    found[0, -1] = 1
    first = last = np.zeros(())
    for row, (before, size) in enumerate(zip([0, *sizes], sizes[:-1], strict=False)):
        first = first + units.scored(shuffled[:, before:size], subsets)
        found[0, row] = spearman_by_row(fitted := strengths(first), full)
        if 2 * size <= units.count:
            last = last + units.scored(shuffled[:, ::-1][:, before:size], subsets)
            found[1, row] = spearman_by_row(fitted, strengths(last))
    return found


def _widths(
    units: Units, sizes: list[int], subsets: Ints, draws: int | None, generator: np.random.Generator
) -> list[Floats]:
    """By size: the mean width of the intervals that the leaderboard itself gives on a draw.

    A width needs every vote's rater and sentence, so it costs far more than a ranking. It also varies less the
    more votes there are, so unless `draws` is given, larger sizes get fewer.
    """
    widths = []
    for size in sizes:
        cost = _VOTES_PER_BOARD + len(units.votes) * size // units.count + 5 * subsets.shape[1] ** 2
        whole = size == units.count and subsets.shape[1] == len(units.votes.systems)
        # A width is already a mean over the systems, so a board of dozens needs fewer draws.
        fewest, found = _FEWEST_WIDTHS if subsets.shape[1] < _MANY_SYSTEMS else 2, []
        for systems in subsets[: 1 if whole else draws or max(fewest, _VOTES_PER_SIZE // cost)]:
            if len(votes := units.votes_of(generator.choice(units.count, size, replace=False), systems)):
                low, high = rank(votes).interval
                found.append((high - low).mean())
        widths.append(np.array(found))
    return widths


def _summary(values: Floats, name: str, band: str) -> dict[str, float]:
    mean, low, high = (values.mean(), *np.quantile(values, BAND)) if len(values) else (np.nan,) * 3
    return {name: mean, f"{band}_low": min(low, mean), f"{band}_high": max(high, mean)}
