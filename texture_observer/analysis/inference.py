"""Means over people, and tests of them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, chdtrc, stdtr

from .estimate import Interval

ALPHA = 0.05


class Mean(NamedTuple):
    """An estimate whose error has Student's t distribution."""

    value: float
    error: float
    df: float
    people: int = 0

    @classmethod
    def of(cls, sample: ArrayLike) -> Self:
        """Of the finite values. Fewer than two have no standard error."""
        values = np.asarray(sample, float)
        values = values[np.isfinite(values)]
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else np.nan, np.nan, 0, len(values))
        error = values.std(ddof=1) / np.sqrt(len(values))
        return cls(float(values.mean()), float(error), len(values) - 1, len(values))

    @classmethod
    def combined(cls, means: Sequence[Self], weights: Sequence[float]) -> Self:
        """A weighted sum of independent estimates, with Welch's degrees of freedom."""
        values, errors, dfs, counts = np.array(means).T
        variances, df = (errors * weights) ** 2, dfs[0]
        if (chancy := variances > 0).any():
            df = variances.sum() ** 2 / np.sum(variances[chancy] ** 2 / dfs[chancy])
        return cls(
            float(values @ weights), float(np.sqrt(variances.sum())), float(df), int(counts.sum())
        )

    @property
    def interval(self) -> Interval:
        return Interval(self.value, self.value, self.value).widened(self.error, self.df)

    @property
    def t(self) -> float:
        return self.value / self.error if self.error > 0 else np.nan

    @property
    def p(self) -> float:
        """Two-sided, against 0."""
        return float(2 * stdtr(self.df, -abs(self.t)))

    def p_equivalence(self, margin: float) -> float:
        """Two one-sided tests (TOST) that it lies within ±margin."""
        return (
            float(stdtr(self.df, (abs(self.value) - margin) / self.error))
            if self.error > 0
            else np.nan
        )


def verdict(difference: Mean, margin: float) -> str:
    """A t test that is merely not significant shows no agreement: that takes the TOST."""
    if np.isnan(difference.p):
        return "can't be tested"
    return {
        (True, False): "different",
        (False, True): "equivalent",
        (True, True): "different, but within the margin",
        (False, False): "undecided",
    }[difference.p < ALPHA, difference.p_equivalence(margin) < ALPHA]


def holm(p: ArrayLike) -> np.ndarray:
    """p values corrected for their number, by Holm's method. NaN is no test."""
    p = np.asarray(p, float)
    order = np.argsort(p)[: np.isfinite(p).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def likelihood_ratio_p(statistic: float, people: int, at_boundary: bool) -> float:
    """For twice the gain in log-likelihood, summed over people who each have one more parameter.

    If the simpler model's value is an end of that parameter's range, half the people gain nothing
    from it. The statistic is then a binomial mixture of χ² (Self & Liang, 1987).
    """
    if not at_boundary:
        return float(chdtrc(people, statistic))
    if statistic <= 0:
        return 1.0
    shares = np.diff(bdtr(np.arange(people + 1), people, 0.5))
    return float(shares @ chdtrc(np.arange(1, people + 1), statistic))
