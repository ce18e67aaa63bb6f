"""Maximum likelihood for binomial choices, on many data sets at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .maximize import Bounds, maximize

Model = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Parameters (B, p) → probabilities (B, cells), and their Jacobian (B, p, cells)."""
TINY = 1e-13


class Optimum(NamedTuple):
    parameters: np.ndarray
    log_likelihood: np.ndarray


def log_likelihood(p: np.ndarray, successes: np.ndarray, totals: np.ndarray | float) -> np.ndarray:
    p = np.clip(p, TINY, 1 - TINY)
    return (successes * np.log(p) + (totals - successes) * np.log(1 - p)).sum(axis=-1)


def information(
    p: np.ndarray, jacobian: np.ndarray, totals: np.ndarray | float, floor: float = TINY
) -> np.ndarray:
    """The Fisher information (B, p, p)."""
    return (jacobian * (totals / np.maximum(p * (1 - p), floor))[:, None]) @ jacobian.mT


def fit_binomial(
    model: Model,
    start: np.ndarray,
    successes: np.ndarray,
    totals: np.ndarray,
    bounds: Bounds,
    tolerance: float = 1e-9,
) -> Optimum:
    """Fisher scoring from each row of `start`, on that row of the data or on its only one."""
    shape = len(start), successes.shape[-1]
    successes, totals = np.broadcast_to(successes, shape), np.broadcast_to(totals, shape)

    def objective(theta: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        (p, jacobian), k, n = model(theta), successes[rows], totals[rows]
        residuals = (k - n * p) / np.maximum(p * (1 - p), TINY)
        gradient = (jacobian @ residuals[..., None])[..., 0]
        # The floor keeps cells that are all but certain from freezing the lapse rate at 0.
        return log_likelihood(p, k, n), gradient, information(p, jacobian, n, 1e-4)

    maxima = maximize(objective, start, bounds, tolerance)
    return Optimum(maxima.parameters, maxima.values)


def is_noiseless(probabilities: np.ndarray) -> bool:
    """Whether each is a certain answer, or ½ for a tie."""
    return bool(np.isin(probabilities, (0, 0.5, 1)).all())
