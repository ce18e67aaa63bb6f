"""One observer fitted to one person."""

from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np

from ..analysis import Interval


class Nested(NamedTuple):
    log_likelihood: float = nan
    """Of the simpler observer's best fit."""
    statistic: float = nan
    """What is χ² if the simpler observer is true, also with few trials."""


@dataclass(frozen=True)
class Fit:
    parameters: dict[str, Interval]
    """The observer's, and then the response model's, with 95% profile-likelihood intervals."""
    free_parameters: int
    setting: int
    """Which of the evidence's settings was chosen."""
    log_likelihood: float
    outcomes: np.ndarray
    """For each trial, with the bias and lapses: the probability of left, first or above, or a row
    of simulated settings ⊖ the center of the range."""
    converged: bool
    notes: tuple[str, ...] = ()
    cv_log_likelihood: float = nan
    simpler: Nested = Nested()
    """The best fit of the simpler observer that this one contains, and the evidence against it."""

    @property
    def values(self) -> dict[str, float]:
        return {name: interval.value for name, interval in self.parameters.items()}

    @property
    def aic(self) -> float:
        return 2 * (self.free_parameters - self.log_likelihood)
