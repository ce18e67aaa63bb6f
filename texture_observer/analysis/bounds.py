"""Values beyond the tested levels, of which the trials show only a bound."""

from typing import NamedTuple

import numpy as np

from .estimate import Bracket, Interval


class Located(NamedTuple):
    """A value as tables give it."""

    interval: Interval
    bracket: Bracket
    method: str
    notes: tuple[str, ...]

    def within(self, least: float, most: float) -> "Located":
        """The same, unless it lies outside this range, where it would be an extrapolation."""
        value, low, high = self.interval
        if np.isnan(value):
            open_ended = np.isinf(self.bracket).sum() == 1
            return self._bound(self.interval, self.bracket) if open_ended else self
        if value > most:
            return self._bound(
                Interval(np.nan, np.minimum(low, most), np.inf), Bracket(most, np.inf)
            )
        if value < least:
            return self._bound(
                Interval(np.nan, -np.inf, np.maximum(high, least)), Bracket(-np.inf, least)
            )
        return self

    def columns(self, name: str, prefix: str) -> dict[str, float | str]:
        value, low, high = self.interval
        ends = {"bracket_low": self.bracket.low, "bracket_high": self.bracket.high}
        return {
            name: value,
            f"{prefix}low": low,
            f"{prefix}high": high,
            **ends,
            "method": self.method,
        }

    def _bound(self, interval: Interval, bracket: Bracket) -> "Located":
        side = (
            f"above {bracket.low:z.3g}" if bracket.high == np.inf else f"below {bracket.high:z.3g}"
        )
        others = (
            note for note in self.notes if not note.endswith(("tested range", "poorly determined"))
        )
        return Located(interval, bracket, "bound", (f"{side}: beyond the tested levels", *others))


def shift_reach(level: np.ndarray, count_ratio: np.ndarray) -> tuple[float, float]:
    """The extreme shifts that leave the PSEs of two count ratios among their tested levels."""
    ratios, reaches = count_ratio.round(9), []
    for ratio in np.unique(ratios):
        # A PSE lies at −shift × ratio.
        reaches.append(
            np.sort(-level[ratios == ratio] / ratio)[[0, -1]] if ratio else [-np.inf, np.inf]
        )
    if len(reaches) < 2:
        return -np.inf, np.inf
    least, most = np.sort(np.array(reaches), axis=0).T
    return min(least[1], 0), max(most[-2], 0)
