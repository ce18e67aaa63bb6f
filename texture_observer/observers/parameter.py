"""Free parameters, and the scales on which they are fitted."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError


class Parameter(NamedTuple):
    """A free parameter, as an observer's `free_parameters` declares it.

    Parameters
    ----------
    default : float
        Its value where it is neither set nor fitted.
    low, high : float
        The range in which it is fitted.
    kind : {"log", "fraction", "linear", "count"}
        For any positive value, one from 0 to 1, one of either sign, or a whole number.

    Examples
    --------
    >>> tob.Parameter(1, 0.1, 10).to_fitted(1)  # on a log scale
    0.0
    """

    default: float
    low: float
    high: float
    kind: str = "log"
    """'log' for any positive value, 'fraction' for 0 to 1, 'linear' for either sign, or 'count'."""

    def check(self, name: str, value: float) -> float:
        valid, wanted = {
            "log": (1e-9 <= value <= 1e9, "from 1e-9 to 1e9"),
            "fraction": (0 <= value <= 1, "from 0 to 1"),
            "linear": (abs(value) <= 1e9, "from −1e9 to 1e9"),
            "count": (value >= 1 and value % 1 == 0, "a whole number from 1"),
        }[self.kind]
        if not valid:
            raise InputError(f"{name} must be {wanted}, not {value:g}.")
        return value

    def to_fitted(self, value: float) -> float:
        """The value on the scale where it is fitted."""
        return float(np.log(value) if self.kind == "log" else value)

    def from_fitted(self, fitted: float) -> float:
        return float(
            np.clip(
                np.exp(fitted) if self.kind == "log" else round(fitted, 12), self.low, self.high
            )
        )


class Simpler(NamedTuple):
    """The observer that another becomes at one value of a parameter: a class's `simpler`.

    `compare` then tests the one against the other by their likelihood ratio.

    Parameters
    ----------
    name : str
        The simpler observer's.
    parameter, value
        Where the two are the same.

    Examples
    --------
    >>> tob.LeakyObserver.simpler
    Simpler(name='true-mean', parameter='recency', value=0)
    """

    name: str
    parameter: str
    value: float
