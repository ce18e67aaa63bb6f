"""One observer fitted to one person."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis import Interval

LAPSE_BOUNDS = (0.001, 0.5)


@dataclass(frozen=True)
class Fit:
    parameters: dict[str, Interval]
    log_likelihood: float
    probabilities: np.ndarray
    """Of left, first or above on each trial, lapses included."""
    notes: tuple[str, ...] = ()
    cv_log_likelihood: float | None = None

    @property
    def aic(self) -> float:
        return 2 * (len(self.parameters) - self.log_likelihood)

    def row(self) -> dict[str, Any]:
        """A row of fits.csv."""
        row = {
            "log_likelihood": self.log_likelihood,
            "aic": self.aic,
            "trials": len(self.probabilities),
        }
        if self.cv_log_likelihood is not None:
            row["cv_log_likelihood"] = self.cv_log_likelihood
        for name, (value, low, high) in self.parameters.items():
            row[name] = value
            if not np.isnan(low):
                row |= {f"{name}_low": low, f"{name}_high": high}
        return row | {"note": "; ".join(self.notes)}


def wald_intervals(
    names: list[str],
    theta: np.ndarray,
    curvature: np.ndarray,
    bounds: tuple[np.ndarray, np.ndarray],
    logged: np.ndarray,
) -> tuple[dict[str, Interval], tuple[str, ...]]:
    """95% intervals from the Fisher information, and notes on the parameters they don't settle."""
    low, high = bounds
    width = np.minimum(high - low, 1e3)
    errors = np.sqrt(abs(np.diag(np.linalg.inv(curvature + np.diag(1e-6 / width**2)))))
    ends = np.clip(theta + 1.96 * errors * np.array([[0], [-1], [1]]), low, high)
    notes = []
    for i, name in enumerate(names):
        if ends[2, i] - ends[1, i] > 0.8 * width[i]:
            notes.append(f"{name} is not identified")
        if min(theta[i] - low[i], high[i] - theta[i]) < 1e-4 * width[i]:
            notes.append(f"{name} is at its bound")
    ends[:, logged] = np.exp(ends[:, logged])
    return {name: Interval(*map(float, ends[:, i])) for i, name in enumerate(names)}, tuple(notes)
