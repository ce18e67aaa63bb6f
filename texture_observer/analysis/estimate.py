"""What a psychometric analysis finds."""

from dataclasses import dataclass
from math import nan
from typing import NamedTuple


class Interval(NamedTuple):
    value: float = nan
    low: float = nan
    high: float = nan


@dataclass(frozen=True)
class Estimate:
    """`method` says what the intervals are.

    - "fit": 95% bootstrap intervals
    - "zero crossing" or "midpoint": the choices are a step, which the tested levels only bracket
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
    deviance: float = nan
    deviance_p: float = nan
    """The share of data sets simulated from the fit that fit worse."""
    notes: tuple[str, ...] = ()
