"""Davidson and Thurstone boards against statsmodels. Run: uv run python benchmarks/model_agreement.py"""

import numpy as np
import statsmodels.api as sm

from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.votes import SCORE_OF_A


def _sides(votes):
    size = len(votes.systems)
    return (np.eye(size)[votes.a] - np.eye(size)[votes.b])[:, 1:]


def _errors_by_rater(covariance, scores, rater):
    sums = np.zeros((rater.max() + 1, scores.shape[1]))
    np.add.at(sums, rater, scores)
    return np.sqrt(np.diag(covariance @ sums.T @ sums @ covariance))


def thurstone_by_probit_regression(votes):
    """Each system's gap to the first, in points, and its standard error by rater."""
    model = sm.GLM(SCORE_OF_A[votes.outcome], _sides(votes), sm.families.Binomial(sm.families.links.Probit()))
    fitted, scale = model.fit(tol=1e-12), POINTS_PER_LOG_ODDS * np.sqrt(8 / np.pi)
    covariance = np.linalg.inv(-model.hessian(fitted.params, observed=True))
    return scale * fitted.params, scale * _errors_by_rater(covariance, model.score_obs(fitted.params), votes.rater)


def davidson_by_poisson_regression(votes):
    """The same for Davidson's model, which is log-linear in the counts of each pair's three outcomes."""
    pairs, pair = np.unique(_sides(votes), axis=0, return_inverse=True)
    cell = 3 * pair + np.minimum(votes.outcome, 2)
    terms = np.column_stack([np.kron(pairs, [[0.5], [-0.5], [0]]), np.tile([0, 0, 1], len(pairs))])
    design = np.column_stack([terms, np.repeat(np.eye(len(pairs)), 3, axis=0)])
    fitted = sm.GLM(np.bincount(cell, minlength=len(design)), design, sm.families.Poisson()).fit(tol=1e-12)
    chances = fitted.mu.reshape(-1, 3) / fitted.mu.reshape(-1, 3).sum(axis=1, keepdims=True)
    usual = (chances[..., None] * terms.reshape(len(pairs), 3, -1)).sum(axis=1)
    size = terms.shape[1]
    errors = _errors_by_rater(fitted.cov_params()[:size, :size], terms[cell] - usual[pair], votes.rater)
    return POINTS_PER_LOG_ODDS * fitted.params[: size - 1], POINTS_PER_LOG_ODDS * errors[:-1]
