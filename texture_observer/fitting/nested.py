"""One person's evidence that an observer needs the parameter that a simpler one lacks."""

import numpy as np

from ..observers import Simpler
from .fit import Nested
from .likelihood import Likelihood, information

INSIDE = 1e-6
"""A parameter that is nearer than this to a bound is held by it."""


def nested_fit(
    likelihood: Likelihood, starts: np.ndarray, counts: np.ndarray, simpler: Simpler, peak: float
) -> Nested:
    """`peak` is the log-likelihood of the larger observer.

    With few trials a fit can call its errors lapses and the rest certain, and one more parameter
    then gains up to twice what χ² allows. The score statistic, which agrees with the likelihood
    ratio in large samples, has no such search in it. So the smaller of the two is taken, with the
    usual allowance for the parameters that were fitted.
    """
    index = list(likelihood.parameters).index(simpler.parameter)
    value = likelihood.parameters[simpler.parameter].to_fitted(simpler.value)
    held = likelihood.holding(np.full(len(starts), index), np.full(len(starts), value))
    fits = likelihood.maximize(starts, counts, bounds=held)
    theta = fits.parameters[fits.values.argmax()]
    restricted = float(likelihood.exact(theta) @ counts)
    smaller = min(2 * (peak - restricted), _score_statistic(likelihood, theta, counts, index))
    allowance = 1 - (np.sum(likelihood.low < likelihood.high) + 1) / counts.sum()
    return Nested(restricted, float(max(smaller, 0) * max(allowance, 0)))


def _score_statistic(
    likelihood: Likelihood, theta: np.ndarray, counts: np.ndarray, index: int
) -> float:
    """Rao's: the squared slope along one parameter over its variance, less what others explain."""
    terms = likelihood.terms(theta[None])
    slopes, variances = (
        terms.jacobian[0] @ (counts * terms.residual[0]),
        information(terms, counts)[0],
    )
    others = (likelihood.low + INSIDE < theta) & (theta < likelihood.high - INSIDE)
    others[index] = False
    shares = np.linalg.lstsq(variances[np.ix_(others, others)], variances[others, index])[0]
    variance = variances[index, index] - shares @ variances[others, index]
    return float((slopes[index] - shares @ slopes[others]) ** 2 / variance) if variance > 0 else 0.0
