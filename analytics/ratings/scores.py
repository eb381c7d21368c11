"""Scores of single clips as integer-coded arrays, and the uncertainty of their means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints, numbered, sum_by
from voicerank.analytics.inference.additive import Design
from voicerank.analytics.inference.clusters import Gradients
from voicerank.analytics.inference.uncertainty import UNITS, Uncertainty, estimate

USUAL_SHIFT = {"rater": 0.12, "sentence": 0.08}
"""The share of the scale by which one rater or sentence moves a mean: about 0.5 and 0.3 points on 1-5."""
USUAL_NOISE = 0.2
"""The standard deviation of one score, as a share of the scale, where the scores themselves show none."""


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry per score. `system` indexes `systems`, each of which has a score.

    `rater` and `sentence` are positive codes, with 0 for a score that names none.
    """

    systems: tuple[str, ...]
    system: Ints
    score: Floats
    rater: Ints
    sentence: Ints
    scale: tuple[float, float] = (1.0, 5.0)
    stratum: Ints | None = None
    """Numbered from 0, where the scores come from several languages, tests or the like."""

    def __len__(self) -> int:
        return len(self.score)

    @property
    def codes(self) -> dict[str, Ints]:
        return {"rater": self.rater, "sentence": self.sentence}

    @property
    def design(self) -> Design:
        return Design(self.system, np.zeros_like(self.system) if self.stratum is None else self.stratum)

    @property
    def span(self) -> float:
        return self.scale[1] - self.scale[0]

    def take(self, rows: Bools | Ints) -> "Ratings":
        """Some of the scores, without strata and the systems that are left with none."""
        present, system = numbered(self.system[rows])
        systems = tuple(self.systems[index] for index in present)
        rater, sentence = (_renumbered(codes[rows]) for codes in (self.rater, self.sentence))
        return Ratings(systems, system, self.score[rows], rater, sentence, self.scale)

    def rows_of_systems(self) -> Iterator[tuple[str, Ints]]:
        ends = np.cumsum(np.bincount(self.system))[:-1]
        return zip(self.systems, np.split(np.argsort(self.system, kind="stable"), ends), strict=True)

    def regrouped(self, group: Ints) -> "Ratings":
        """With the groups numbered from 0, such as the segments of a recording, in place of the systems."""
        return replace(self, systems=tuple(map(str, range(int(group.max()) + 1))), system=group)

    def total(self, values: Floats | None = None) -> Floats:
        """The sum of `values`, or the count, for each system."""
        return sum_by(self.system, values, len(self.systems))

    def distinct(self, codes: Ints) -> Ints:
        """How many of these raters or sentences each system has."""
        pairs = numbered((codes.astype(np.int64) * len(self.systems) + self.system)[codes > 0])[0]
        return np.bincount(pairs % len(self.systems), minlength=len(self.systems))

    def means(self, allow_for: tuple[str, ...] = UNITS, assumed: Floats | None = None) -> tuple[Floats, Uncertainty]:
        """Each system's mean at the same mix of strata, which can lie beyond the scale, and their uncertainty."""
        counts = self.total()
        mean = self.total(self.score) / counts
        plain = self.uncertainty(self.score - mean[self.system], counts, allow_for, assumed)
        return (mean, plain) if self.stratum is None else self.design.means(self.score, plain, self.codes)

    def uncertainty(
        self, residual: Floats, weight: Floats, allow_for: tuple[str, ...] = UNITS, assumed: Floats | None = None
    ) -> Uncertainty:
        """The uncertainty of an estimate for each system, whose error is its summed `residual` over its `weight`."""
        return estimate(
            Gradients((self.system,), (residual,), len(self.systems)),
            np.diag(1 / weight),
            self.codes,
            usual_shift={unit: share * self.span for unit, share in USUAL_SHIFT.items()},
            allow_for=allow_for,
            assumed=assumed,
        )


def _renumbered(codes: Ints) -> Ints:
    """Without gaps, so that work on a few rows does not grow with the raters of the whole study."""
    found, position = numbered(codes)
    return position + int(found[:1].any())
