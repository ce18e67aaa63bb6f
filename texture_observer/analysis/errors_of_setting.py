"""The errors of adjustments: Normal about a line in the true mean, but for uniform lapses.

In each cell of trials, error = bias + (gain − 1)·(level − the mean level) + Normal(0, scatter).
"""

import numpy as np
from scipy.special import stdtrit

from ..design.feature import Feature
from .regression import normal_density

LEAST_TRIALS = 8
MOST_LAPSES = 0.5
MOST_ROUNDS = 300
SETTLED = 1e-7
"""In log-likelihood a trial."""
EXACT = 1e-6
"""A scatter below this share of the range is none."""


class ErrorFit:
    """Maximum likelihood by EM, for responses (trials, draws). The cells share one lapse rate."""

    def __init__(
        self,
        feature: Feature,
        level: np.ndarray,
        responses: np.ndarray,
        cell: np.ndarray,
        lapse: float | None,
    ) -> None:
        self.feature, self.cell, self.counts = feature, cell, np.bincount(cell)
        x = (level - (np.bincount(cell, level) / self.counts)[cell])[:, None]
        self.varied = np.sqrt(self._total(x * x) / self.counts) > 1e-4 * feature.span
        self.x = x * self.varied[cell, None]
        errors = feature.wrapped(responses - level[:, None])
        # On a circle, errors are taken round their own mean, which may be far from 0.
        self.errors = feature.near(errors, feature.mean(errors.ravel()))
        self.attended = np.ones(errors.shape)
        """The probability that each response was no lapse."""
        self.lapse, score = 0.02 if lapse is None else lapse, -np.inf
        for _ in range(MOST_ROUNDS):
            self._fit_lines()
            if not self.lapse or abs(score - (score := self._find_lapses())) < SETTLED:
                break
            if lapse is None:
                self.lapse = min(1 - self.attended.mean(), MOST_LAPSES)

    def estimates(self) -> dict[str, np.ndarray]:
        """(cells, 3) for each quantity: its value and its 95% interval, or NaN if unknown.

        The errors are sandwich estimates, in which all the draws of a trial count as one.
        """
        attended, z, reach = self.attended, self.z, stdtrit(self.df, 0.975)[:, None] * [0, -1, 1]
        rows = np.c_[np.ones(len(z)), self.x]
        leverage = np.einsum("ti,tij,tj->t", rows, self._inverse(attended)[self.cell], rows)
        pulls = (
            (attended * z).mean(axis=1) * self.scatter[self.cell] / (1 - np.minimum(leverage, 0.9))
        )
        bread = self._inverse(attended * (1 - (1 - attended) * z**2))
        covariance = bread @ self._moments(pulls[:, None] ** 2) @ bread
        bias_error, gain_error = np.sqrt(abs(covariance[:, [0, 1], [0, 1]])).T

        excess = attended * (z**2 - 1)  # the score of the log of the scatter
        curvature = self._total(2 * attended * z**2 - (1 - attended) * excess * (z**2 - 1))
        spread = np.sqrt(
            self._total(excess.mean(axis=1, keepdims=True) ** 2) * self.counts / self.df
        )
        log_error = np.minimum(spread / np.maximum(curvature, 1e-9), 2)
        scatter = self.scatter * (self.scatter > EXACT * self.feature.span)
        estimates = {
            "bias": self.bias[:, None] + reach * bias_error[:, None],
            "gain": np.where(self.varied, 1 + self.slope, np.nan)[:, None]
            + reach * gain_error[:, None],
            "scatter": scatter[:, None] * np.exp(reach * log_error[:, None]),
        }
        enough = self.counts[:, None] >= LEAST_TRIALS
        return {
            name: np.where(enough, own.round(7) + 0.0, np.nan) for name, own in estimates.items()
        }

    def _fit_lines(self) -> None:
        weighted = self.attended * self.errors
        sums = np.c_[self._total(weighted), self._total(weighted * self.x)]
        self.bias, self.slope = np.einsum("cij,cj->ic", self._inverse(self.attended), sums)
        line = self.bias[self.cell, None] + self.slope[self.cell, None] * self.x
        residuals = self.feature.wrapped(self.errors - line)
        self.df = np.maximum(self._total(self.attended) - 1 - self.varied, 1)
        variance = self._total(self.attended * residuals**2) / self.df
        self.scatter = np.maximum(np.sqrt(variance), EXACT * self.feature.span)
        self.z = residuals / self.scatter[self.cell, None]

    def _find_lapses(self) -> float:
        """Gives the log-likelihood a trial."""
        normal = (1 - self.lapse) * normal_density(self.z) / self.scatter[self.cell, None]
        likelihood = normal + self.lapse / self.feature.span
        self.attended = normal / likelihood
        return float(np.log(likelihood).mean())

    def _total(self, values: np.ndarray) -> np.ndarray:
        """Over each cell's trials, of the mean over each trial's draws."""
        return np.bincount(self.cell, values.mean(axis=1))

    def _moments(self, weights: np.ndarray) -> np.ndarray:
        """(cells, 2, 2): the weighted products of the two predictors, 1 and the level."""
        weights = weights.mean(axis=1, keepdims=True)
        sums = np.array([self._total(weights * self.x**power) for power in range(3)])
        return sums[[[0, 1], [1, 2]]].transpose(2, 0, 1)

    def _inverse(self, weights: np.ndarray) -> np.ndarray:
        return np.linalg.pinv(self._moments(weights), hermitian=True)
