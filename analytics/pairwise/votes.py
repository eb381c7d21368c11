"""Pairwise votes as integer-coded arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Floats, Ints, sum_by

OUTCOMES = ("a", "b", "both_good", "both_bad", "tie")
A_WINS, B_WINS, BOTH_GOOD, BOTH_BAD, TIE = range(len(OUTCOMES))
SCORE_OF_A = np.array([1.0, 0.0, 0.5, 0.5, 0.5])
AXES = ("intelligibility", "expressiveness", "voice_quality", "liveliness", "hallucinations", "noise")


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry per vote. `a` and `b` index `systems`, and `outcome` indexes `OUTCOMES`.

    `rater` and `sentence` are positive codes, with 0 for a vote that names none.
    """

    systems: tuple[str, ...]
    a: Ints
    b: Ints
    outcome: Ints
    rater: Ints
    sentence: Ints

    def __len__(self) -> int:
        return len(self.a)

    @cached_property
    def cell(self) -> Ints:
        """Each vote's position in the flattened `tally`."""
        cell = self.a.astype(np.int32) * len(self.systems)
        cell += self.b
        cell *= len(OUTCOMES)
        cell += self.outcome
        return cell.astype(np.intp)

    def tally(self, weights: Floats | None = None) -> Floats:
        """Votes by system A, system B and outcome."""
        size = len(self.systems)
        return sum_by(self.cell, weights, size * size * len(OUTCOMES)).reshape(size, size, len(OUTCOMES))

    def take(self, rows: Bools | Ints) -> "Votes":
        """Some of the votes, over the same systems."""
        columns = (self.a, self.b, self.outcome, self.rater, self.sentence)
        return Votes(self.systems, *(column[rows] for column in columns))

    def without_absent_systems(self) -> "Votes":
        present = np.zeros(len(self.systems), dtype=bool)
        # Most slices show every system within their first votes, which spares a pass over the rest.
        for rows in (slice(20_000), slice(20_000, None)):
            present[self.a[rows]] = present[self.b[rows]] = True
            if present.all():
                return self
        code = (np.cumsum(present) - 1).astype(np.int32)
        systems = tuple(name for name, kept in zip(self.systems, present, strict=True) if kept)
        return replace(self, systems=systems, a=code.take(self.a), b=code.take(self.b))


def votes_from_frame(frame: pl.DataFrame) -> Votes:
    """From text columns `system_a`, `system_b` and `outcome`, and any of `rater`, `sentence` and `test`.

    Rows with no outcome, or with one system on both sides, are left out.
    """
    frame = frame.filter(pl.col("outcome").is_not_null(), pl.col("system_a") != pl.col("system_b"))
    systems = pl.concat([frame["system_a"], frame["system_b"]]).unique().sort()

    def codes(column: str, names: Sequence[str] | pl.Series) -> Ints:
        return frame[column].cast(pl.Enum(names)).to_physical().cast(pl.Int32).to_numpy()

    def clusters(unit: str) -> Ints:
        if unit not in frame.columns:
            return np.zeros(frame.height, dtype=np.int32)
        within_test = pl.struct(name for name in ("test", unit) if name in frame.columns).rank("dense")
        return frame.select(pl.when(pl.col(unit).is_not_null()).then(within_test).otherwise(0)).to_series().to_numpy()

    sides = codes("system_a", systems), codes("system_b", systems)
    return Votes(tuple(systems), *sides, codes("outcome", OUTCOMES), clusters("rater"), clusters("sentence"))


def points(tally: Floats) -> Floats:
    """What each system (row) scored against each other (column); any tie is half a win for each."""
    return tally @ SCORE_OF_A + (tally @ (1 - SCORE_OF_A)).T


def decisive(tally: Floats) -> Floats:
    """How often each system (row) was preferred outright to each other (column)."""
    return tally[..., A_WINS] + tally[..., B_WINS].T


def dispersion(score: Floats, expected: Floats) -> float:
    """The variance of the votes' scores over that of a coin with the same chances. Ties bring it below 1."""
    return max(float(((score - expected) ** 2).sum() / (expected * (1 - expected)).sum()), 0.1)
