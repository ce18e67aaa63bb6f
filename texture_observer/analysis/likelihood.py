"""Maximum likelihood for binomial choices, on many data sets at once.

Bootstraps and cross-validation need thousands of small fits. Done together, as array operations,
they cost about as much as ten of them do one by one in a general optimizer.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Model = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Parameters (B, p) → probabilities (B, cells), and their Jacobian (B, p, cells)."""
TINY = 1e-13


class Optimum(NamedTuple):
    parameters: np.ndarray
    probabilities: np.ndarray
    log_likelihood: np.ndarray
    """With the log prior added, if there is one."""


def log_likelihood(p: np.ndarray, successes: np.ndarray, totals: np.ndarray | float) -> np.ndarray:
    p = np.clip(p, TINY, 1 - TINY)
    return (successes * np.log(p) + (totals - successes) * np.log(1 - p)).sum(axis=-1)


def information(
    p: np.ndarray, jacobian: np.ndarray, totals: np.ndarray | float, floor: float = TINY
) -> np.ndarray:
    """The Fisher information (B, p, p)."""
    return (jacobian * (totals / np.maximum(p * (1 - p), floor))[:, None]) @ jacobian.mT


def maximize(
    model: Model,
    start: np.ndarray,
    successes: np.ndarray,
    totals: np.ndarray,
    bounds: tuple[np.ndarray, np.ndarray],
    prior: tuple[np.ndarray, np.ndarray] | None = None,
    tolerance: float = 1e-9,
) -> Optimum:
    """Fisher scoring inside bounds. `prior` is the mean and the precision of a Normal one."""
    shape = len(start), successes.shape[-1]
    successes, totals = np.broadcast_to(successes, shape), np.broadcast_to(totals, shape)
    center, precision = (np.broadcast_to(x, start.shape) for x in prior or (0.0, 0.0))
    best = Optimum(np.clip(start, *bounds), np.empty(shape), np.full(len(start), -np.inf))
    step, gain = np.zeros(start.shape), np.full(len(start), np.inf)
    rows = np.arange(len(start))
    for _ in range(200):
        theta = np.clip(best.parameters[rows] + step[rows], *bounds)
        p, jacobian = model(theta)
        k, n, pull = successes[rows], totals[rows], precision[rows] * (theta - center[rows])
        value = log_likelihood(p, k, n) - (pull * (theta - center[rows])).sum(axis=1) / 2
        better = value >= best.log_likelihood[rows]
        gradient = (jacobian @ ((k - n * p) / np.maximum(p * (1 - p), TINY))[..., None])[
            ..., 0
        ] - pull
        # The floor keeps cells that are all but certain from freezing the lapse rate at 0.
        curvature = information(p, jacobian, n, 1e-4) + precision[rows, None] * np.eye(len(theta.T))
        proposed = _bounded_step(curvature, gradient, bounds[0] - theta, bounds[1] - theta)
        for kept, new in zip(best, (theta, p, value), strict=True):
            kept[rows[better]] = new[better]
        step[rows] = np.where(better[:, None], proposed, step[rows] / 3)
        gain[rows] = np.where(better, abs((gradient * proposed).sum(axis=1)), gain[rows] / 3)
        rows = rows[gain[rows] > tolerance]
        if not len(rows):
            break
    return best


def _bounded_step(
    curvature: np.ndarray, gradient: np.ndarray, down: np.ndarray, up: np.ndarray
) -> np.ndarray:
    """Newton's step, in which a parameter that would cross a bound stops there."""
    identity = np.eye(gradient.shape[1])
    curvature = curvature * (1 + 1e-10 * identity) + 1e-10 * identity
    held = ((down >= 0) & (gradient <= 0)) | ((up <= 0) & (gradient >= 0))
    step, rows = np.zeros_like(gradient), np.arange(len(gradient))
    while len(rows):
        system = np.where(held[rows, :, None], identity, curvature[rows])
        target = np.where(held[rows], step[rows], gradient[rows])
        free = np.linalg.solve(system, target[..., None])[..., 0]
        step[rows] = np.clip(free, down[rows], up[rows])
        with np.errstate(all="ignore"):
            share = np.where(~held[rows] & (free != step[rows]), step[rows] / free, np.inf)
        crossing = share.min(axis=1) < np.inf
        rows = rows[crossing]
        held[rows, share[crossing].argmin(axis=1)] = True
    return step
