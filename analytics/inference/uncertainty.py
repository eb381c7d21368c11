"""The one interval routine: a sandwich estimator that allows for raters and sentences.

The variance of a quantity is V(rater) + V(sentence) − V(rater × sentence) (Cameron, Gelbach and Miller
2011), never below either one-way variance or that of independent observations, with Student's t on the
smaller number of clusters behind the quantity.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.inference.clusters import Clustering, Gradients, cluster, crossed_meat
from voicerank.analytics.inference.student import normal_multiplier, p_value, t_multiplier
from voicerank.analytics.threads import THREADS_FROM

UNITS = ("rater", "sentence")
_LONE_BELOW = 1.5


@dataclass(frozen=True, eq=False)
class Spread:
    """The uncertainty of some quantities, one entry each."""

    independent: Floats
    """The variance if the observations were independent."""
    by_unit: Mapping[str, Floats]
    """The variance when clustered by "rater" or by "sentence" alone."""
    measured: Floats
    """The variance that the residuals show, with all clustering allowed for."""
    assumed: Floats
    """Further variance that no residual can show: a sweep, all ties, a single rater."""
    degrees: Floats

    @property
    def error(self) -> Floats:
        return np.sqrt(self.measured + self.assumed)

    def margin(self, level: float = 0.95) -> Floats:
        """Half the width of the interval."""
        measured = t_multiplier(self.degrees, level) ** 2 * self.measured
        return np.sqrt(measured + normal_multiplier(level) ** 2 * self.assumed)

    def p_value(self, value: Floats) -> Floats:
        """Against zero, on both sides: under 5% exactly where the 95% interval leaves zero out."""
        # Assumed variance has the normal's tails, and where it prevails Student's would be far too heavy.
        degrees = np.where(self.assumed > self.measured, np.inf, self.degrees)
        return p_value(value * t_multiplier(degrees) / np.maximum(self.margin(), 1e-100), degrees)


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Covariances of a model's parameters, from which any smooth quantity gets its interval."""

    independent: Floats
    by_unit: Mapping[str, Floats]
    crossed: Floats | None
    assumed: Floats
    observations: Floats
    clusters: Mapping[str, Floats]
    """For each unit allowed for, the effective number behind each parameter."""
    named: Mapping[str, int]
    """How many raters and sentences the data names."""
    lone: Mapping[str, Bools]
    """For each unit allowed for, the parameters that rest on a single one."""

    def transformed(self, linear: Floats) -> "Uncertainty":
        """The uncertainty after a square linear map, such as centring or a change of scale."""

        def apply(covariance: Floats) -> Floats:
            return linear @ covariance @ linear.T

        return replace(
            self,
            independent=apply(self.independent),
            by_unit={unit: apply(covariance) for unit, covariance in self.by_unit.items()},
            crossed=None if self.crossed is None else apply(self.crossed),
            assumed=apply(self.assumed),
        )

    def of_parameters(self) -> Spread:
        return self._spread(np.diagonal, lambda counts: counts)

    def of_gaps(self, first: Ints, second: Ints) -> Spread:
        """The spread of each `first` parameter minus the `second`; the two index arrays broadcast."""
        return self._spread(
            lambda c: c[first, first] + c[second, second] - 2 * c[first, second],
            lambda counts: np.minimum(counts[first], counts[second]),
        )

    def p_values(self, value: Floats) -> Floats:
        """The p-value of the gap between each two parameters, whose estimates are `value`."""
        first, second = np.triu_indices(len(value), 1)
        found = np.ones((len(value), len(value)))
        found[first, second] = found[second, first] = self.of_gaps(first, second).p_value(value[first] - value[second])
        return found

    def of_quantities(self, gradients: Floats, rests_on: Bools) -> Spread:
        """The spread of quantities with these gradients, a row each. Only the clusters of `rests_on` count."""
        return self._spread(
            lambda covariance: ((gradients @ covariance) * gradients).sum(axis=1),
            lambda counts: np.where(rests_on, counts, np.inf).min(axis=1),
        )

    def _spread(self, variance: Callable[[Floats], Floats], fewest: Callable[[Floats], Floats]) -> Spread:
        def corrected(covariance: Floats, count: Floats) -> Floats:
            return np.maximum(variance(covariance), 0) / (1 - 1 / count)

        count = np.maximum(fewest(self.observations), 2)
        independent = measured = corrected(self.independent, count)
        crossed = None if self.crossed is None else corrected(self.crossed, count)
        by_unit = {}
        for unit, covariance in self.by_unit.items():
            clusters = np.maximum(fewest(np.where(self.lone[unit], np.inf, self.clusters[unit])), 2)
            by_unit[unit] = corrected(covariance, clusters)
            measured, count = np.maximum(measured, by_unit[unit]), np.minimum(count, clusters)
        if crossed is not None:
            measured = np.maximum(measured, by_unit["rater"] + by_unit["sentence"] - crossed)
        return Spread(independent, by_unit, measured, np.maximum(variance(self.assumed), 0), count - 1)


def estimate(
    gradients: Gradients,
    bread: Floats,
    codes: Mapping[str, Ints],
    *,
    usual_shift: Mapping[str, float],
    allow_for: tuple[str, ...] = UNITS,
    assumed: Floats | None = None,
    own: Floats | None = None,
    counts: Floats | None = None,
) -> Uncertainty:
    """The sandwich estimate for parameters that move by `bread` times the sum of the `gradients`.

    `codes` gives each observation's "rater" and "sentence", with 0 for none. `usual_shift` is the standard
    deviation by which one rater or sentence is taken, at least, to shift a parameter that rests on it alone.
    A caller that has `gradients.own_meat()` or `gradients.counts()` from a tally passes them to save a pass.
    """
    own = gradients.own_meat() if own is None else own
    counts = gradients.counts() if counts is None else counts
    present = [unit for unit in allow_for if codes[unit].any()]
    clusterings, crossed = _cluster_all(gradients, {unit: codes[unit] for unit in present}, own, counts)
    named = {
        unit: clusterings[unit].named if unit in present else int(np.count_nonzero(np.bincount(code)[1:]))
        for unit, code in codes.items()
    }
    usable = {unit: found for unit, found in clusterings.items() if found.named > 1 or not codes[unit].all()}

    def sandwich(meat: Floats) -> Floats:
        return bread @ meat @ bread.T

    independent = sandwich(own)
    by_unit = {unit: sandwich(found.meat) for unit, found in usable.items()}
    lone = {unit: (found.effective < _LONE_BELOW) & (counts > 0) for unit, found in usable.items()}
    assumed = np.zeros_like(own) if assumed is None else assumed
    for unit, found in usable.items():
        if lone[unit].any():
            excess = np.diagonal(by_unit[unit] - independent) * found.effective
            shift = max(usual_shift[unit] ** 2, float(np.mean(excess[~lone[unit]])) if (~lone[unit]).any() else 0)
            assumed = assumed + np.diag(shift * lone[unit])
    return Uncertainty(
        independent,
        by_unit,
        sandwich(crossed) if crossed is not None and len(usable) == len(UNITS) else None,
        assumed,
        counts,
        {unit: found.effective for unit, found in usable.items()},
        named,
        lone,
    )


def _cluster_all(
    gradients: Gradients, codes: Mapping[str, Ints], own: Floats, counts: Floats
) -> tuple[dict[str, Clustering], Floats | None]:
    def crossed() -> Floats | None:
        both = len(codes) == len(UNITS)
        return crossed_meat(gradients, codes["rater"], codes["sentence"], own) if both else None

    if len(gradients.indexes[0]) < THREADS_FROM:
        return {unit: cluster(gradients, code, own, counts) for unit, code in codes.items()}, crossed()
    with ThreadPoolExecutor(3) as pool:
        crossing = pool.submit(crossed)
        found = pool.map(lambda code: cluster(gradients, code, own, counts), codes.values())
        return dict(zip(codes, found, strict=True)), crossing.result()
