"""95% intervals from the profile likelihood, which hold near bounds and where fits trade off."""

import numpy as np

from .likelihood import Likelihood, information

Z = 1.96
"""At an interval's end, twice the loss in log-likelihood is this squared."""
CLOSE_ENOUGH = 0.03
MOST_ROUNDS = 8


def profile_ends(
    likelihood: Likelihood, best: np.ndarray, peak: float, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The ends (2, parameters), and the likeliest point that was met on the way.

    Each end is searched for along its parameter, with all the others fitted again.
    """
    index, direction = np.tile(np.arange(len(best)), 2), np.repeat([-1, 1], len(best))
    room = np.r_[best - likelihood.low, likelihood.high - best]
    curvature = information(likelihood.terms(best[None]), counts)[0]
    span = np.maximum(likelihood.high - likelihood.low, 1e-6)
    errors = np.sqrt(np.diag(np.linalg.inv(curvature + np.diag((8 / span) ** 2))))
    distance = np.minimum(Z * errors[index], room)

    # The farthest try that lies inside each interval and the nearest outside, with their roots.
    inside, outside = np.zeros((2, len(index))), np.full((2, len(index)), np.inf)
    points, likeliest, highest = np.tile(best, (len(index), 1)), best, peak
    rows = np.flatnonzero(room > 0)
    for _ in range(MOST_ROUNDS):
        if not len(rows):
            break
        held = likelihood.holding(index[rows], (best[index] + direction * distance)[rows])
        fits = likelihood.maximize(points[rows], counts, bounds=held, tolerance=2e-3)
        if fits.values.max() > highest:
            likeliest, highest = fits.parameters[fits.values.argmax()], fits.values.max()
        root = np.sqrt(2 * np.maximum(peak - fits.values, 1e-6))
        within, tried = root < Z, np.array([distance[rows], root])
        inside[:, rows[within]], outside[:, rows[~within]] = tried[:, within], tried[:, ~within]
        points[rows[within]] = fits.parameters[within]
        done = (abs(root - Z) < CLOSE_ENOUGH) | (within & (distance[rows] >= room[rows]))
        distance[rows] = np.minimum(_next_try(inside[:, rows], outside[:, rows]), room[rows])
        rows = rows[~done]
    return (best[index] + direction * distance).reshape(2, -1), likeliest


def _next_try(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """The root is nearly linear in the distance: interpolate, or go up to three times as far."""
    (near, low), (far, high) = inside, outside
    with np.errstate(invalid="ignore", divide="ignore"):
        between = near + (far - near) * (Z - low) / (high - low)
        return np.where(np.isfinite(far), between, near * np.minimum(Z / low, 3))
