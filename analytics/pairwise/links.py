"""The link of each model of paired comparisons: how a gap in strength becomes a preference.

All three log-likelihoods are a sum over the points that each side scored, a tie being half a point for each.
"""

from dataclasses import dataclass
from math import log, pi, sqrt

import numpy as np
import scipy

from voicerank.analytics.arrays import Floats, sigmoid


@dataclass(frozen=True)
class Link:
    """Bradley and Terry's (1952): P(win) = sigmoid(gap)."""

    def expected(self, gap: Floats) -> Floats:
        """The score of the side that leads by `gap`."""
        return sigmoid(gap)

    def log_likelihood(self, gap: Floats) -> Floats:
        """The log-likelihood of one point scored by the side that leads by `gap`."""
        return -np.logaddexp(0, -gap)

    def derivatives(self, gap: Floats) -> tuple[Floats, Floats]:
        """The first derivative of `log_likelihood`, and the second with its sign reversed."""
        missed = sigmoid(-gap)
        return missed, missed * (1 - missed)


@dataclass(frozen=True)
class Thurstone(Link):
    """Thurstone's (1927) case V: P(win) = Φ(k·gap), with k such that a small gap means what it does above."""

    _K = sqrt(pi / 8)

    def expected(self, gap: Floats) -> Floats:
        return np.exp(self.log_likelihood(gap))

    def log_likelihood(self, gap: Floats) -> Floats:
        return scipy.special.log_ndtr(self._K * gap)

    def derivatives(self, gap: Floats) -> tuple[Floats, Floats]:
        z = self._K * gap
        hazard = np.exp(-(z**2 + log(2 * pi)) / 2 - self.log_likelihood(gap))
        return self._K * hazard, self._K**2 * hazard * (hazard + z)


@dataclass(frozen=True)
class Davidson(Link):
    """Davidson's (1970): win, loss and tie have odds exp(gap/2) : exp(−gap/2) : ν."""

    log_nu: float

    def tie_chance(self, gap: Floats) -> Floats:
        return np.exp(self.log_nu - self._log_total(gap))

    def expected(self, gap: Floats) -> Floats:
        return np.exp(self.log_likelihood(gap)) + self.tie_chance(gap) / 2

    def log_likelihood(self, gap: Floats) -> Floats:
        return gap / 2 - self._log_total(gap)

    def derivatives(self, gap: Floats) -> tuple[Floats, Floats]:
        total = self._log_total(gap)
        win, loss, tie = (np.exp(odds - total) for odds in (gap / 2, -gap / 2, self.log_nu))
        return loss + tie / 2, win * loss + tie * (win + loss) / 4

    def _log_total(self, gap: Floats) -> Floats:
        return np.logaddexp(np.logaddexp(gap / 2, -gap / 2), self.log_nu)


LOGISTIC = Link()
