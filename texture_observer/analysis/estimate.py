"""What a psychometric analysis finds."""

from dataclasses import dataclass, replace
from math import hypot, nan
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit


class Interval(NamedTuple):
    """An estimate with its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def widened(self, error: float, df: float) -> Self:
        """With an independent source of chance added, of this standard error."""
        reach = stdtrit(df, 0.975) * error
        below, above = hypot(self.value - self.low, reach), hypot(self.high - self.value, reach)
        return type(self)(self.value, self.value - below, self.value + above)

    def widened_by(self, deviations: np.ndarray) -> Self:
        """With the chance added that moved each of several other estimates this far from it."""
        return self.widened(np.sqrt(np.mean(deviations**2)), len(deviations) - 1)


class Bracket(NamedTuple):
    """The range that the tested levels leave for a value, where choices rise as a step."""

    low: float = nan
    high: float = nan


@dataclass(frozen=True)
class Estimate:
    """`method` says how the values were found.

    - "fit": by maximum likelihood, with bootstrap intervals
    - "zero crossing": an observer's choices are a step, which its decision values locate
    - "midpoint": the choices are a step, so there is a bracket and no interval
    - "none": nothing could be estimated, and `notes` says why
    """

    method: str
    pse: Interval = Interval()
    """The level of subjective equality, at equal counts if the counts vary."""
    shift: Interval = Interval()
    """Per doubling of the count: positive when the more numerous side looks larger."""
    threshold: Interval = Interval()
    """The SD of the cumulative Gaussian."""
    lapse: Interval = Interval()
    pse_bracket: Bracket = Bracket()
    shift_bracket: Bracket = Bracket()
    deviance: float = nan
    deviance_p: float = nan
    """The share of data sets simulated from the fit that fit worse."""
    notes: tuple[str, ...] = ()

    def rescaled(self, center: float, unit: float) -> Self:
        """From levels that were measured from `center` in this `unit`, back to the levels given."""
        return replace(
            self,
            pse=Interval(*(center + unit * x for x in self.pse)),
            pse_bracket=Bracket(*(center + unit * x for x in self.pse_bracket)),
            shift=Interval(*(unit * x for x in self.shift)),
            shift_bracket=Bracket(*(unit * x for x in self.shift_bracket)),
            threshold=Interval(*(unit * x for x in self.threshold)),
        )
