"""The point of subjective equality and the threshold, over all of a source's trials."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Trials
from .cells import Cells
from .curves import curve_row
from .inference import Mean
from .protocol import Analysis, Measure, Outcomes, accuracy
from .regression import regress
from .section import Section, note_last


@dataclass(frozen=True, eq=False)
class Pses(Section):
    measures = ("pse", "threshold")
    pses: pd.DataFrame

    @property
    def overview(self) -> pd.DataFrame:
        return self.pses

    @property
    def averageable(self) -> pd.DataFrame:
        """Without the values that the trials don't bound on both sides."""
        table = self.pses
        width = (table.pse_high - table.pse_low).fillna(table.bracket_high - table.bracket_low)
        return table.assign(**{name: table[name].mask(np.isinf(width)) for name in self.measures})


class PseAnalysis(Analysis[Pses]):
    def of(self, trials: Trials, outcomes: Outcomes) -> Pses:
        right = accuracy(trials.level, outcomes.values, outcomes.weights)
        return Pses(
            note_last(pd.DataFrame([curve_row(trials.level, outcomes) | {"accuracy": right}]))
        )

    def of_group(self, trials: Trials, outcomes: Outcomes, people: dict[str, Pses]) -> Pses:
        """The pooled fit, and beside it the means of people's own values."""
        own = Pses.stack(people, "source").averageable
        pse, threshold = Mean.of(own.pse), Mean.of(own.threshold)
        beside = pse.interval.columns("people_pse") | threshold.interval.columns("people_threshold")
        return Pses(note_last(self.of(trials, outcomes).pses.assign(**beside, people=pse.people)))

    def measures(self) -> dict[str, Measure]:
        return {"pse": Measure(_pse, 0)}


def _pse(trials: Trials, outcomes: Outcomes) -> float:
    """If it lies among the tested levels."""
    unit = trials.level.std() or 1
    cells = Cells.count(trials.level / unit, 0 * trials.level, outcomes.values)
    if len(cells.level) < 2:
        return np.nan
    slope, intercept, _ = regress(cells.predictors, cells.successes, cells.totals, None).parameters[
        0
    ]
    tested = slope > 0 and slope * cells.level[0] <= -intercept <= slope * cells.level[-1]
    return round(-intercept / slope * unit, 9) + 0.0 if tested else np.nan
