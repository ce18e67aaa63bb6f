"""Linear interpolation of whole tables on a grid."""

import numpy as np


def locate(values: np.ndarray, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The grid point below each value, and the fraction of the way to the next."""
    position = np.interp(values, grid, np.arange(len(grid)))
    below = np.minimum(position.astype(int), len(grid) - 2)
    return below, position - below


def lookup(table: np.ndarray, below: np.ndarray, fraction: np.ndarray) -> np.ndarray:
    """The table's rows, at located values."""
    steps = np.diff(table, axis=0).take(below, axis=0)
    steps *= fraction[..., None].astype(table.dtype)
    return np.add(steps, table.take(below, axis=0), out=steps)


def histograms(values: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Each row's values spread onto their two nearest grid points, summing to 1. NaN is skipped."""
    rows, columns = np.nonzero(np.isfinite(values))
    below, fraction = locate(values[rows, columns], grid)
    cells, size = rows * len(grid) + below, len(values) * len(grid)
    counts = np.bincount(np.r_[cells, cells + 1], np.r_[1 - fraction, fraction], size)
    return counts.reshape(len(values), -1) / np.bincount(rows)[:, None]
