"""One observer fitted to one person."""

from dataclasses import dataclass
from math import nan

import numpy as np

from ..analysis import Interval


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
    simpler_log_likelihood: float = nan
    """That of the best fit of the simpler observer that this one contains."""

    @property
    def values(self) -> dict[str, float]:
        return {name: interval.value for name, interval in self.parameters.items()}

    @property
    def aic(self) -> float:
        return 2 * (self.free_parameters - self.log_likelihood)
