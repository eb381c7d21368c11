"""The fit of score = system + stratum, which reports every system at the same mix of strata.

These are least-squares means (Searle, Speed and Milliken 1980), with each stratum weighted by its share of the
scores. Where every system has the same mix already, they are the plain means.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, numbered, sum_by
from voicerank.analytics.inference.clusters import Gradients
from voicerank.analytics.inference.uncertainty import Spread, Uncertainty, estimate


@dataclass(frozen=True, eq=False)
class Design:
    """Each score's system and stratum, numbered from 0. The parameters are the systems, then the strata."""

    system: Ints
    stratum: Ints

    @cached_property
    def systems(self) -> int:
        return int(self.system.max()) + 1

    @cached_property
    def mix(self) -> Floats:
        return sum_by(self.stratum, None, 0) / len(self.stratum)

    @cached_property
    def to_means(self) -> Floats:
        """The map from the parameters to each system's mean at the common mix."""
        return np.hstack([np.eye(self.systems), np.tile(self.mix, (self.systems, 1))])

    def gradients(self, values: Floats) -> Gradients:
        return Gradients((self.system, self.systems + self.stratum), (values, values), self.systems + len(self.mix))

    def totals(self, values: Floats) -> Floats:
        return np.concatenate([sum_by(self.system, values, 0), sum_by(self.stratum, values, 0)])

    def fitted(self, parameters: Floats) -> Floats:
        return parameters.take(self.system) + parameters[self.systems :].take(self.stratum)

    def offsets(self, parameters: Floats) -> Floats:
        """How far each score's stratum lies above the common mix."""
        effects = parameters[self.systems :]
        return (effects - self.mix @ effects).take(self.stratum)

    def information(self, weight: Floats | None = None) -> Floats:
        weight = np.ones(len(self.system)) if weight is None else weight
        information = self.gradients(np.sqrt(weight)).own_meat()
        # Raising all systems and lowering all strata changes no fit, so one stratum is held at zero.
        information[-1, -1] *= 2
        return information

    def solve(self, values: Floats) -> Floats:
        """The least-squares parameters. Strata must connect all the systems."""
        return np.linalg.solve(self.information(), self.totals(values)).astype(np.float64)

    def means(self, values: Floats, plain: Uncertainty, codes: Mapping[str, Ints]) -> tuple[Floats, Uncertainty]:
        """Each system's mean at the common mix, with its uncertainty, given that of the `plain` means."""
        parameters = self.solve(values)
        residual = values - self.fitted(parameters)
        return self.to_means @ parameters, self.uncertainty(parameters, residual, np.ones(len(values)), plain, codes)

    def uncertainty(
        self, parameters: Floats, residual: Floats, weight: Floats, plain: Uncertainty, codes: Mapping[str, Ints]
    ) -> Uncertainty:
        """The uncertainty of a weighted fit's means. `plain` ignores the strata, and names the usable clusters."""
        count, size, systems = len(residual), len(parameters), self.systems
        inverse = np.linalg.inv(self.information(weight))
        # A last parameter stands for the mix, which is a sample too and moves all the means alike.
        bread = np.zeros((size + 1, size + 1))
        bread[:systems, :size], bread[:systems, size] = self.to_means @ inverse, 1 / count
        terms = self.gradients(weight * residual)
        gradients = Gradients(
            (*terms.indexes, np.full(count, size)), (*terms.values, self.offsets(parameters)), size + 1
        )
        units = tuple(plain.by_unit)
        found = estimate(gradients, bread, codes, usual_shift=dict.fromkeys(units, 0), allow_for=units)

        keys, cell = numbered(self.stratum.astype(np.int64) * systems + self.system)
        system, stratum = keys % systems, systems + keys // systems
        scores, total = sum_by(cell, None, 0), sum_by(cell, weight, 0)
        influence = bread[:systems, system] + bread[:systems, stratum]
        # A few scores that alone link two strata are fitted closely, so their residuals hide their noise.
        leverage = total / scores * (inverse[system, system] + 2 * inverse[system, stratum] + inverse[stratum, stratum])
        hidden = np.maximum(leverage - 1 / plain.observations[system], 0)
        overall = np.var(self.fitted(parameters) + residual) * weight.mean()
        noise = (weight @ residual**2 + overall) / (count - size + 2)
        in_cells = {"observations": scores} | {unit: _clusters_in(cell, codes[unit]) for unit in units}
        effective = {name: _effective(influence * np.sqrt(total), counts) for name, counts in in_cells.items()}
        return _AcrossStrata(
            independent=found.independent[:systems, :systems],
            by_unit={unit: found.by_unit[unit][:systems, :systems] for unit in units},
            crossed=None if found.crossed is None else found.crossed[:systems, :systems],
            assumed=plain.assumed + noise * (influence * total * hidden) @ influence.T,
            observations=plain.observations,
            clusters=plain.clusters,
            named=plain.named,
            lone=plain.lone,
            effective=effective,
        )


@dataclass(frozen=True, eq=False)
class _AcrossStrata(Uncertainty):
    """A mean or a gap that hangs on a thin cell has that cell's degrees of freedom, however many scores it has."""

    effective: Mapping[str, Floats]
    """Of observations, raters and sentences: the number behind each gap, and on the diagonal behind each mean."""

    def of_parameters(self) -> Spread:
        index = np.arange(len(self.observations))
        return self._behind(index, index)._spread(np.diagonal, lambda counts: counts)

    def of_gaps(self, first: Ints, second: Ints) -> Spread:
        return self._behind(first, second)._spread(
            lambda c: c[first, first] + c[second, second] - 2 * c[first, second], lambda counts: counts
        )

    def _behind(self, first: Ints, second: Ints) -> Uncertainty:
        """With the counts of these pairs in place of those of the parameters."""

        def fewest(name: str, counts: Floats) -> Floats:
            return np.minimum(np.minimum(counts[first], counts[second]), self.effective[name][first, second])

        return replace(
            self,
            observations=fewest("observations", self.observations),
            clusters={unit: fewest(unit, np.where(self.lone[unit], np.inf, n)) for unit, n in self.clusters.items()},
            lone={unit: np.array(False) for unit in self.lone},
        )


def _effective(deviation: Floats, counts: Floats) -> Floats:
    """Satterthwaite's count for each gap and mean, from the deviation that each cell (a column) gives each mean."""
    squared = deviation**2
    squares, fourths = squared.sum(axis=1), (squared**2 / counts).sum(axis=1)
    cubes, pairs = (squared * deviation / counts) @ deviation.T, (squared / counts) @ squared.T
    # The binomial expansions of the sums of each gap's squares and fourth powers.
    variance = squares[:, None] + squares - 2 * deviation @ deviation.T
    spread = fourths[:, None] + fourths - 4 * (cubes + cubes.T) + 6 * pairs
    np.fill_diagonal(variance, squares)
    np.fill_diagonal(spread, fourths)
    return variance**2 / np.maximum(spread, 1e-13 * variance**2)


def _clusters_in(cell: Ints, code: Ints) -> Floats:
    """A score with the code 0 is a cluster of its own."""
    cells = int(cell.max()) + 1
    named = numbered((code.astype(np.int64) * cells + cell)[code > 0])[0] % cells
    return sum_by(named, None, cells) + sum_by(cell[code == 0], None, cells)
