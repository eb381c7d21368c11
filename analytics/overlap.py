"""Whether two files hold the same answers or two sessions' answers, judged from the files as wholes.

Two sessions with the same raters and sentences agree on many rows by chance. So no single row shows a repeat; what
does is their order, or far fewer changed answers than a second session would have.
"""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from voicerank.analytics.arrays import Floats, Ints

Hashes = NDArray[np.uint64]
FEWEST_ROWS = 20
"""Fewer rows that name neither rater nor time may be equal by chance."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_DRAWS, _MOST_TRIALS, _MOST_ANSWERS = 40, 2_000, 20
_STANDARD_DEVIATIONS = 3


class Relation(Enum):
    SAME = "Their equal rows are the same answers."
    SEPARATE = "They are two sessions."
    UNCLEAR = "One may correct the other."


@dataclass(frozen=True, eq=False)
class Answers:
    """A file's rows in their order. A trial is all that a row says but its answer."""

    trial: Hashes
    answer: Hashes
    systems: Hashes
    occasion: Hashes
    """The rater and the time, as far as the file has them."""

    def __len__(self) -> int:
        return len(self.trial)

    @cached_property
    def rows(self) -> Hashes:
        return self.trial * _MIXER + self.answer

    @cached_property
    def row_counts(self) -> tuple[Hashes, Ints]:
        return np.unique(self.rows, return_counts=True)

    @cached_property
    def trial_counts(self) -> tuple[Hashes, Ints]:
        return np.unique(self.trial, return_counts=True)

    @cached_property
    def is_sorted(self) -> bool:
        """Whether equal rows stand together far more than in the order of a test, so that their order shows nothing."""
        return any(_is_grouped(values) for values in (self.answer, self.systems, self.rows))


@dataclass(frozen=True, eq=False)
class Overlap:
    old: Answers
    new: Answers
    has_raters: bool
    has_times: bool
    """Times of day. A date is just a part of the trial."""
    has_dates: bool = False
    has_same_columns: bool = True
    is_tally: bool = False

    @cached_property
    def equal(self) -> int:
        """The rows that both hold."""
        return self._smaller if self._head == self._smaller else _common(self.old.row_counts, self.new.row_counts)

    @cached_property
    def relation(self) -> Relation:
        is_whole = self._smaller >= FEWEST_ROWS or (len(self.old) == len(self.new) and self.has_same_columns)
        if self._head == self._smaller and (is_whole or self._is_marked):
            return Relation.SAME
        if not self.equal:
            return Relation.SEPARATE
        return self._if_one_holds_the_other() if self.equal == self._smaller else self._if_each_has_its_own()

    @cached_property
    def repeated(self) -> slice:
        """The new rows that can be repeats. Where one file continues the other, the rest are equal only by chance."""
        if self.equal < self._smaller and (length := self._shared_ends(self.old, self.new)):
            return slice(length)
        if self.equal < self._smaller and (length := self._shared_ends(self.new, self.old)):
            return slice(-length, None)
        return slice(None)

    def _if_one_holds_the_other(self) -> Relation:
        old, new, is_long = self.old, self.new, self._smaller >= FEWEST_ROWS
        tail = _run(old.rows[::-1], new.rows[::-1])
        is_in_order = self._head + tail >= self._smaller and (is_long or self._is_marked)
        if self.has_times or (is_in_order and not (old.is_sorted or new.is_sorted)) or self._is_beyond_chance:
            return Relation.SAME
        if self._is_marked and len(old) <= len(new) and (self._are_trials_unique or self._is_in_order_by_rater):
            return Relation.SAME
        is_reordered = len(old) == len(new) > 2 and self.has_same_columns
        hides_its_order = is_long and (self.is_tally or old.is_sorted != new.is_sorted)
        is_unclear = is_reordered or hides_its_order or (self._is_marked and self._are_trials_unique)
        return Relation.UNCLEAR if is_unclear else Relation.SEPARATE

    def _if_each_has_its_own(self) -> Relation:
        if self._is_nearly_equal_in_place:
            return Relation.UNCLEAR
        if self.repeated != slice(None):
            return Relation.SAME
        is_most = 2 * self.equal >= self._smaller
        if (self.has_times or (self.has_raters and self._is_beyond_chance)) and not self._has_conflicts:
            return Relation.SAME
        if self.has_times and (self.has_raters or is_most):
            return Relation.UNCLEAR
        is_unclear = self._is_beyond_chance and (is_most or self._chance[0] >= FEWEST_ROWS)
        return Relation.UNCLEAR if is_unclear else Relation.SEPARATE

    @property
    def _smaller(self) -> int:
        return min(len(self.old), len(self.new))

    @property
    def _is_marked(self) -> bool:
        return self.has_raters or self.has_times or self.has_dates

    @cached_property
    def _head(self) -> int:
        return _run(self.old.rows, self.new.rows)

    @cached_property
    def _changed(self) -> int:
        """The trials that both hold, with different answers."""
        return _common(self.old.trial_counts, self.new.trial_counts) - self.equal

    @property
    def _are_trials_unique(self) -> bool:
        return all(2 * len(side.trial_counts[0]) > len(side) for side in (self.old, self.new))

    @property
    def _is_in_order_by_rater(self) -> bool:
        old, new = (side.rows * _MIXER + _occurrence(side.occasion) for side in (self.old, self.new))
        return bool(np.isin(old, new).all())

    @property
    def _has_conflicts(self) -> bool:
        """Whether one rater or moment has rows in each file that the other lacks."""
        old, new = (side.rows * _MIXER + _occurrence(side.rows) for side in (self.old, self.new))
        return bool(np.isin(self.old.occasion[~np.isin(old, new)], self.new.occasion[~np.isin(new, old)]).any())

    def _shared_ends(self, first: Answers, second: Answers) -> int:
        """How many of the first one's last rows the second starts with, as exports of the latest weeks do."""
        fewest = 3 if self._is_marked and self._are_trials_unique else FEWEST_ROWS
        if len(second) < fewest:
            return 0
        starts = np.arange(max(0, len(first) - len(second)), len(first) - fewest + 1)
        for step in range(fewest):
            starts = starts[first.rows[starts + step] == second.rows[step]]
        lengths = (len(first) - int(start) for start in starts[:10])
        length = next((length for length in lengths if _run(first.rows[-length:], second.rows) == length), 0)
        return 0 if length and fewest == FEWEST_ROWS and (first.is_sorted or second.is_sorted) else length

    @property
    def _is_nearly_equal_in_place(self) -> bool:
        size, old, new = self._smaller, self.old, self.new
        differing = int((old.rows[:size] != new.rows[:size]).sum())
        if size >= FEWEST_ROWS and differing + abs(len(old) - len(new)) <= max(1, size // 500):
            return True
        if 4 * differing > size or (old.is_sorted and _is_grouped(old.answer)):
            return False
        shares = self._shares(old.systems[: min(size, _MOST_TRIALS)])
        chance = 1 - float((shares**2).sum(axis=1).mean())
        return _is_far_below(differing, size * chance, np.sqrt(size * chance * (1 - chance)))

    @cached_property
    def _is_beyond_chance(self) -> bool:
        return 3 * self._changed <= self.equal and _is_far_below(self._changed, *self._chance)

    @cached_property
    def _chance(self) -> tuple[float, float]:
        """The mean and standard deviation of the changed answers, were the shared trials answered twice afresh."""
        (old_trials, old_counts), (new_trials, new_counts) = self.old.trial_counts, self.new.trial_counts
        shared, in_old, in_new = np.intersect1d(old_trials, new_trials, assume_unique=True, return_indices=True)
        # Trials are in the order of their hashes, so the first are a random sample.
        old_counts, new_counts = old_counts[in_old][:_MOST_TRIALS], new_counts[in_new][:_MOST_TRIALS]
        sampled = np.flatnonzero(np.isin(self.old.trial, shared[:_MOST_TRIALS]))
        shares = self._shares(self.old.systems[sampled[np.unique(self.old.trial[sampled], return_index=True)[1]]])
        draw = np.random.default_rng(0).multinomial
        old, new = (draw(counts, shares, size=(_DRAWS, len(counts))) for counts in (old_counts, new_counts))
        changed = np.minimum(old_counts, new_counts).sum() - np.minimum(old, new).sum(axis=(1, 2))
        scale = len(shared) / len(old_counts)
        return scale * float(changed.mean()), np.sqrt(scale) * float(changed.std(ddof=1))

    def _shares(self, systems: Hashes) -> Floats:
        """For each of these, the share of each answer among both files' rows on the same systems."""
        step = 1 + (len(self.old) + len(self.new)) // 100_000
        heard = np.concatenate([systems, self.old.systems[::step], self.new.systems[::step]])
        strata = np.unique(heard, return_inverse=True)[1]
        said = np.concatenate([self.old.answer[::step], self.new.answer[::step]])
        _, answers, totals = np.unique(said, return_inverse=True, return_counts=True)
        # The rarest answers count as one, which can only make chance agreement seem likelier.
        answers = np.minimum(np.argsort(np.argsort(-totals)), _MOST_ANSWERS - 1)[answers]
        counts = np.zeros((strata.max() + 1, answers.max() + 1))
        np.add.at(counts, (strata[len(systems) :], answers), 0.5)
        # Two rows' worth of the overall shares keep a pair that was heard once from seeming certain.
        smoothed = counts[strata[: len(systems)]] + 2 * counts.sum(axis=0) / counts.sum()
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))


def _is_far_below(observed: int, expected: float, deviation: float) -> bool:
    """A quarter of chance leaves room for raters who are more consistent with themselves than with each other."""
    return 4 * observed <= expected and expected - observed > _STANDARD_DEVIATIONS * deviation


def _run(one: Hashes, other: Hashes) -> int:
    """How many rows are equal from the start."""
    size = min(len(one), len(other))
    differing = one[:size] != other[:size]
    return int(differing.argmax()) if differing.any() else size


def _common(one: tuple[Hashes, Ints], other: tuple[Hashes, Ints]) -> int:
    (few, few_counts), (many, many_counts) = sorted((one, other), key=lambda counted: len(counted[0]))
    places = np.minimum(np.searchsorted(many, few), len(many) - 1)
    return int(np.minimum(few_counts, many_counts[places])[many[places] == few].sum())


def _occurrence(values: Hashes) -> Hashes:
    """How many equal values stand before each."""
    order = np.argsort(values, kind="stable")
    places = np.empty(len(values), np.uint64)
    places[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return places


def _is_grouped(values: Hashes) -> bool:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return bool(3 * (values[1:] != values[:-1]).sum() < len(values) * (1 - (shares**2).sum()))
