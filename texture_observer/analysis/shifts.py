"""The set-size shift: how much larger a side looks for each doubling of its count."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Trials
from .bounds import Located, shift_reach
from .cells import Cells
from .estimate import Interval
from .inference import Mean
from .protocol import Analysis, Outcomes, accuracy
from .regression import regress
from .section import Section, note_last


@dataclass(frozen=True, eq=False)
class Shifts(Section):
    measures = ("shift", "preference", "threshold", "accuracy")

    shifts: pd.DataFrame

    @property
    def overview(self) -> pd.DataFrame:
        return self.shifts

    @property
    def averageable(self) -> pd.DataFrame:
        """Without the shifts that the trials don't bound on both sides."""
        table = self.shifts
        width = (table.high - table.low).fillna(table.bracket_high - table.bracket_low)
        wild = np.isinf(width)
        return table.assign(
            **{name: table[name].mask(wild) for name in ("shift", "preference", "threshold")}
        )


class ShiftAnalysis(Analysis[Shifts]):
    def of(self, trials: Trials, outcomes: Outcomes) -> Shifts:
        level, ratio = trials.level, trials.count_ratio
        estimate = outcomes.fit(level, ratio)
        shift = Located(estimate.shift, estimate.shift_bracket, estimate.method, estimate.notes)
        shift = shift.within(*shift_reach(level, ratio))
        pse, notes = estimate.pse, list(shift.notes)
        if np.ptp(ratio) == 0:
            notes.append("no shift: the ratio of the counts never varies")
            pse = Interval() if ratio[0] else pse  # it would mix the shift with a side preference
        row = {
            **shift.columns("shift", ""),
            **Interval(0 - pse.value, 0 - pse.high, 0 - pse.low).columns("preference"),
            "threshold": estimate.threshold.value,
            "lapse": estimate.lapse.value,
            "accuracy": accuracy(level, outcomes.values, outcomes.weights),
            "trials": len(trials),
            "deviance": estimate.deviance,
            "deviance_p": estimate.deviance_p,
            "note": "; ".join(notes),
        }
        return Shifts(pd.DataFrame([row]))

    def of_group(self, trials: Trials, outcomes: Outcomes, people: dict[str, Shifts]) -> Shifts:
        """The pooled fit, and beside it the mean of people's own shifts, which t tests are of."""
        own = Mean.of(Shifts.stack(people, "source").averageable["shift"])
        table = self.of(trials, outcomes).shifts
        beside = own.interval.columns("people_mean") | {"people": own.people}
        return Shifts(note_last(table.assign(**beside)))


def expected_shift(trials: Trials, outcomes: Outcomes) -> float:
    """The shift that choices made with these probabilities would tend to, if it can be told."""
    cells = Cells.count(trials.level, trials.count_ratio, outcomes.values, outcomes.weights)
    if not np.ptp(cells.count_ratio):
        return np.nan
    slope, _, count_weight, _ = regress(
        cells.predictors, cells.successes, cells.totals, outcomes.lapse
    ).parameters[0]
    least, most = shift_reach(cells.level, cells.count_ratio)
    return (
        round(count_weight / slope, 9) + 0.0
        if slope > 0 and least <= count_weight / slope <= most
        else np.nan
    )
