"""A psychometric curve for each type of trial."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Trials
from .bounds import Located
from .cells import Cells
from .estimate import Estimate
from .proportions import proportions
from .protocol import Analysis, Outcomes
from .section import Section

CURVE_TRIALS = 40
CURVE_LEVELS = 3


@dataclass(frozen=True, eq=False)
class Curves(Section):
    curves: pd.DataFrame
    proportions: pd.DataFrame
    """The points behind the curves."""


class CurveAnalysis(Analysis[Curves]):
    def of(self, trials: Trials, outcomes: Outcomes) -> Curves:
        types = trials.types().items()
        return Curves.stack(
            {name: _curve(trials.level[rows], outcomes[rows]) for name, rows in types}, "type"
        )


def _curve(level: np.ndarray, outcomes: Outcomes) -> Curves:
    return Curves(pd.DataFrame([curve_row(level, outcomes)]), proportions(level, outcomes))


def curve_row(level: np.ndarray, outcomes: Outcomes) -> dict[str, float | str]:
    """One curve's parameters, as tables give them."""
    estimate = Estimate("none", notes=("too few trials or levels for a curve",))
    if (
        len(level) >= CURVE_TRIALS
        and len(Cells.count(level, 0 * level, 0 * level).level) >= CURVE_LEVELS
    ):
        estimate = outcomes.fit(level)
    pse = Located(estimate.pse, estimate.pse_bracket, estimate.method, estimate.notes)
    pse = pse.within(level.min(), level.max())
    return {
        "trials": len(level),
        **pse.columns("pse", "pse_"),
        **estimate.threshold.columns("threshold"),
        **estimate.lapse.columns("lapse"),
        "deviance": estimate.deviance,
        "deviance_p": estimate.deviance_p,
        "note": "; ".join(pse.notes),
    }
