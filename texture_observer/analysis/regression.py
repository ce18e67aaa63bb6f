"""Binary regression with lapses: P = λ/2 + (1 − λ)·F(predictors · coefficients)."""

import numpy as np
from scipy.special import expit, ndtr

from .likelihood import Model, Optimum, fit_binomial

MAX_LAPSE = 0.25


def with_lapses(p: np.ndarray, lapse: np.ndarray | float) -> np.ndarray:
    return lapse / 2 + (1 - lapse) * p


def normal_density(z: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * np.minimum(z * z, 600)) / np.sqrt(2 * np.pi)


def regression_model(predictors: np.ndarray, link: str = "probit") -> Model:
    """The parameters are a coefficient for each row of `predictors`, then the lapse rate."""

    def model(theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        z, lapse = theta[:, :-1] @ predictors, theta[:, -1:]
        p = ndtr(z) if link == "probit" else expit(z)
        density = normal_density(z) if link == "probit" else p * (1 - p)
        jacobian = np.empty((*theta.shape, z.shape[1]))
        np.multiply(((1 - lapse) * density)[:, None], predictors, out=jacobian[:, :-1])
        jacobian[:, -1] = 0.5 - p
        return with_lapses(p, lapse), jacobian

    return model


def regress(
    predictors: np.ndarray,
    successes: np.ndarray,
    totals: np.ndarray,
    lapse: float | None,
    link: str = "probit",
    steepest: float = np.inf,
    start: np.ndarray | None = None,
) -> Optimum:
    """Fit one data set, or with `start` many that are like a fitted one.

    `lapse` None fits it. `steepest` bounds the first coefficient.
    """
    high = np.r_[
        steepest, np.full(len(predictors) - 1, np.inf), MAX_LAPSE if lapse is None else lapse
    ]
    bounds = np.r_[-high[:-1], lapse or 0], high
    model = regression_model(predictors, link)
    if start is not None:
        starts = np.tile(np.r_[start[:-1], max(start[-1], 0.01)], (len(successes), 1))
        return fit_binomial(model, starts, successes, totals, bounds, tolerance=1e-4)
    plain = fit_binomial(model, np.r_[0 * predictors[:, 0], 0.02][None], successes, totals, bounds)
    if lapse is not None:
        return plain
    # A shallow curve and a steep one with lapses can be separate maxima.
    starts = plain.parameters * np.array([[1], [1], [3]])
    starts[1:, -1] = 0.0, 0.1
    fits = fit_binomial(model, starts, successes, totals, bounds)
    return Optimum(*(part[[fits.log_likelihood.argmax()]] for part in fits))
