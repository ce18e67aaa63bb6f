"""Maximizing many likelihoods at once.

Bootstraps and cross-validation need thousands of small fits. Done together, as array operations,
they cost about as much as ten of them do one by one in a general optimizer.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Objective = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, ...]]
"""Parameters (B, p), and the problem that each row is of → values, gradients and curvatures."""
Bounds = tuple[np.ndarray, np.ndarray]
MOST_STEPS = 500
LEAST_PROGRESS = 0.1
"""The share of its slope's promise that a step must keep, or it may swing across a ridge."""


class Maxima(NamedTuple):
    parameters: np.ndarray
    values: np.ndarray
    converged: np.ndarray
    next_parameters: np.ndarray
    """After the last step, which promised too little to be worth checking."""


def maximize(objective: Objective, start: np.ndarray, bounds: Bounds, tolerance: float) -> Maxima:
    """Newton's method inside bounds, from each row of `start`, until a step gains too little.

    A step that helps too little is tried again a third as long.
    """
    low, high = (np.broadcast_to(bound, start.shape) for bound in bounds)
    best, values = np.clip(start, low, high), np.full(len(start), -np.inf)
    step, gain = np.zeros(start.shape), np.zeros(len(start))
    rows = np.arange(len(start))
    for _ in range(MOST_STEPS):
        theta = np.clip(best[rows] + step[rows], low[rows], high[rows])
        value, gradient, curvature = objective(theta, rows)
        better = value >= values[rows] + LEAST_PROGRESS * gain[rows]
        proposed = _bounded_step(curvature, gradient, low[rows] - theta, high[rows] - theta)
        best[rows[better]], values[rows[better]] = theta[better], value[better]
        step[rows] = np.where(better[:, None], proposed, step[rows] / 3)
        gain[rows] = np.where(better, abs((gradient * proposed).sum(axis=1)), gain[rows] / 3)
        rows = rows[gain[rows] > tolerance]
        if not len(rows):
            break
    return Maxima(
        best, values, (gain <= tolerance) & np.isfinite(values), np.clip(best + step, low, high)
    )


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
