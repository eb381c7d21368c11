"""The strata within which scores compare, and the groups of systems that shared strata connect.

Languages and tests are always strata. Kinds of text become strata where the systems' mixes of them differ by more
than chance, and sentences where those that a system lacks are easier or harder than those that it has.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from voicerank.analytics.arrays import Bools, Floats, Ints, crossed, numbered, sum_by
from voicerank.analytics.graph import components
from voicerank.analytics.inference.additive import Design
from voicerank.analytics.inference.student import ALPHA, p_value

ALWAYS = ("language", "test")
IF_UNEVEN = ("domain", "input_type", "category")
_BEYOND_CHANCE = 0.001
_MOST_SETS_OF_SENTENCES = 200


@dataclass(frozen=True, eq=False)
class Group:
    """The scores of systems that can be compared."""

    rows: Ints
    stratum: Ints | None
    """Of each of these rows; None if they all share one."""
    fields: tuple[str, ...]
    """What tells its strata apart, such as "language" or "sentence"."""
    places: pl.DataFrame
    """Its distinct values of the fields that vary among all the groups."""
    is_uneven: bool = False
    """Whether the systems' mixes of strata differ at all, so that their plain means are not those at one mix."""
    is_confounded: bool = False
    """Whether some system lacks a stratum, or the mixes differ by more than chance."""


def groups_of(system: Ints, sentence: Ints, value: Floats, labels: pl.DataFrame) -> list[Group]:
    """The group with the most systems first. `labels` has any of the fields above; a `sentence` of 0 is unnamed."""
    stratum: Ints = np.zeros(len(system), dtype=np.intp)
    varying = {}
    for field in (name for name in (*ALWAYS, *IF_UNEVEN) if name in labels.columns):
        code = labels[field].cast(pl.Categorical).to_physical().cast(pl.Int64).fill_null(-1).to_numpy() + 1
        if np.ptp(code) and (field in ALWAYS or is_uneven(system, code, stratum)):
            stratum, varying[field] = crossed(stratum, code), code
    of_row, groups = _connected(system, stratum).take(system), []
    for label in np.unique(of_row):
        rows = np.flatnonzero(of_row == label)
        coarse, first = numbered(stratum[rows])[1], np.zeros(stratum.max() + 1, dtype=np.intp)
        first[coarse] = rows
        own = numbered(system[rows])[1]
        fine = _by_sentences(own, sentence[rows], value[rows], coarse)
        counts = _counts(own, fine)
        differs = not np.allclose(counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / len(rows))
        is_confounded = differs and (not counts.all() or is_uneven(own, fine))
        fields = [field for field, code in varying.items() if np.ptp(code[rows])]
        fields += ["sentence"] * bool(fine.max() > coarse.max())
        places = labels[first[: coarse.max() + 1]].select(*varying).sort(*varying) if varying else pl.DataFrame()
        groups.append(Group(rows, fine if fine.any() else None, tuple(fields), places, differs, is_confounded))
    return sorted(groups, key=lambda group: (-len(numbered(system[group.rows])[0]), str(group.places.rows())))


def is_uneven(system: Ints, code: Ints, within: Ints | None = None) -> bool:
    """Whether the systems' mixes of the codes differ by more than chance, by Pearson's χ² within each stratum."""
    within = np.zeros_like(system) if within is None else within
    row, column = crossed(within, system), crossed(within, code)

    def count(codes: Ints) -> Floats:
        return sum_by(codes, None, 0).take(codes)

    def kinds(codes: Ints) -> Floats:
        return sum_by(within, 1 / count(codes), 0).round()

    degrees = float(np.maximum(kinds(row) - 1, 0) @ np.maximum(kinds(column) - 1, 0))
    if not degrees:
        return False
    chi_squared = max(float((count(crossed(row, code)) * count(within) / count(row) / count(column) - 1).sum()), 0)
    return bool(scipy.special.chdtrc(degrees, chi_squared) < _BEYOND_CHANCE)


def _counts(system: Ints, stratum: Ints) -> Floats:
    """The scores of each system (a row) in each stratum."""
    systems, strata = int(system.max()) + 1, int(stratum.max()) + 1
    return sum_by(system.astype(np.int64) * strata + stratum, None, systems * strata).reshape(systems, strata)


def _connected(system: Ints, stratum: Ints) -> Ints:
    counts = _counts(system, stratum)
    return components(counts @ counts.T > 0)


def _by_sentences(system: Ints, sentence: Ints, value: Floats, stratum: Ints) -> Ints:
    """The strata, divided by which of the systems with unusual sentences were scored on each sentence."""
    if not (sentence.all() and system.any()):
        return stratum
    item, design = crossed(stratum, sentence), Design(system, stratum)
    residual = value - design.fitted(design.solve(value))
    finer = stratum
    for unusual in np.flatnonzero(_has_unusual_sentences(system, item, stratum, residual)):
        finer = crossed(finer, (np.bincount(item, system == unusual) > 0).take(item).astype(np.intp))
    is_usable = finer.max() - stratum.max() < _MOST_SETS_OF_SENTENCES and not _connected(system, finer).any()
    return finer if is_usable else stratum


def _has_unusual_sentences(system: Ints, item: Ints, stratum: Ints, residual: Floats) -> Bools:
    """For each system, a t test of how the others fare on its sentences against those of its strata that it lacks."""
    systems = int(system.max()) + 1
    keys, cell = numbered(item.astype(np.int64) * systems + system)
    own, sentence = keys % systems, keys // systems
    count, total = sum_by(item, None, 0), sum_by(item, residual, 0)
    others = count[sentence] - sum_by(cell, None, 0)
    of_others, of_all = (total[sentence] - sum_by(cell, residual, 0)) / np.maximum(others, 1), total / count
    place = np.zeros(len(count), dtype=np.intp)
    place[item] = stratum
    is_in = _counts(system, stratum) > 0
    # The count, sum and sum of squares of the sentences' means, for each system.
    has = np.array([sum_by(own, (others > 0) * of_others**power, systems) for power in range(3)])
    lacks = np.array(
        [is_in @ sum_by(place, of_all**p, 0) - sum_by(own, of_all[sentence] ** p, systems) for p in range(3)]
    )
    sizes, degrees = np.maximum([has[0], lacks[0]], 1), has[0] + lacks[0] - 2
    squares = has[2] - has[1] ** 2 / sizes[0] + lacks[2] - lacks[1] ** 2 / sizes[1]
    variance = np.maximum(squares / np.maximum(degrees, 1), 1e-12) * (1 / sizes).sum(axis=0)
    t = (has[1] / sizes[0] - lacks[1] / sizes[1]) / np.sqrt(variance)
    testable = (has[0] > 0) & (lacks[0] > 0.5) & (degrees > 0.5)
    return testable & (p_value(t, np.maximum(degrees, 1)) * testable.sum() < ALPHA)
