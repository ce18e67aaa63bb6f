"""An observer's free parameters."""

from typing import NamedTuple

from ..errors import InputError


class Parameter(NamedTuple):
    """A free parameter's default, and the range in which it is fitted."""

    default: float
    low: float
    high: float
    kind: str = "log"
    """'log' for any positive value, 'fraction' for 0 to 1, or 'count' for a whole number."""

    def check(self, name: str, value: float) -> float:
        valid, wanted = {
            "log": (1e-9 <= value <= 1e9, "from 1e-9 to 1e9"),
            "fraction": (0 <= value <= 1, "from 0 to 1"),
            "count": (value >= 1 and value % 1 == 0, "a whole number from 1"),
        }[self.kind]
        if not valid:
            raise InputError(f"{name} must be {wanted}, not {value:g}.")
        return value
