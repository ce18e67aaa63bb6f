"""Choices that rise as a step. They have no slope to fit, and only bracket the PSE."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betainc

from .cells import Cells
from .estimate import Bracket, Estimate, Interval

STEP = "the choices are a step"


@dataclass(frozen=True)
class Brackets:
    """For each count ratio, the tested levels between which its choices change."""

    ratios: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def between(cls, cells: Cells, below: np.ndarray, above: np.ndarray) -> Self:
        """From the highest of the cells that are `below` to the lowest of those `above`."""
        ratios, types = np.unique(cells.count_ratio, return_inverse=True)
        low, high = np.full(len(ratios), -np.inf), np.full(len(ratios), np.inf)
        np.maximum.at(low, types[below], cells.level[below])
        np.minimum.at(high, types[above], cells.level[above])
        return cls(ratios, low, high)

    @classmethod
    def of(cls, cells: Cells) -> Self:
        """A level with both answers narrows a bracket only if it is significantly off one half."""
        ones, zeros = cells.successes, cells.totals - cells.successes
        below = (ones < 1e-9) | (betainc(zeros + 1e-9, ones + 1, 0.5) < 0.025)
        above = (zeros < 1e-9) | (betainc(ones + 1e-9, zeros + 1, 0.5) < 0.025)
        return cls.between(cells, below, above)

    @property
    def shifts(self) -> Bracket:
        """Those for which one line, PSE = a − shift·count ratio, passes through every bracket."""
        t, u = np.triu_indices(len(self.ratios), 1)
        gap = self.ratios[u] - self.ratios[t]
        least = np.max((self.low[t] - self.high[u]) / gap, initial=-np.inf)
        return Bracket(least, np.min((self.high[t] - self.low[u]) / gap, initial=np.inf))


def is_step(cells: Cells, in_line: bool) -> bool:
    """Whether the two answers never overlap at any count ratio.

    A person's few trials can do so by chance, so theirs must also be `in_line` with one shift.
    """
    ones = cells.successes
    brackets = Brackets.between(cells, ones < cells.totals - 1e-9, ones > 1e-9)
    least, most = brackets.shifts
    return bool((brackets.low <= brackets.high).all() and (not in_line or least <= most + 1e-9))


def midpoint_estimate(cells: Cells) -> Estimate:
    brackets = Brackets.of(cells)
    if len(brackets.ratios) == 1:
        pse = Bracket(brackets.low[0], brackets.high[0])
        return Estimate("midpoint", _middle(pse), pse_bracket=pse, notes=(STEP,))
    shift = brackets.shifts
    if not np.isfinite(shift).all() or shift.low > shift.high + 1e-9:
        return Estimate("midpoint", shift_bracket=Bracket(*sorted(shift)), notes=(STEP,))
    offsets = np.linspace(*shift, 101)[:, None] * brackets.ratios
    least = (brackets.low + offsets).max(axis=1).min()
    pse = Bracket(least, (brackets.high + offsets).min(axis=1).max())
    return Estimate(
        "midpoint",
        _middle(pse),
        _middle(shift),
        pse_bracket=pse,
        shift_bracket=shift,
        notes=(STEP,),
    )


def _middle(bracket: Bracket) -> Interval:
    return Interval(sum(bracket) / 2) if np.isfinite(bracket).all() else Interval()
