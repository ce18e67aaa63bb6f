"""Psychometric estimates as the rows of result tables."""

from typing import Any

import numpy as np
import pandas as pd

from ..design import Trials
from .cells import RESOLUTION, Cells, equal_weights
from .estimate import Estimate, Interval
from .psychometric import fit_psychometric

CURVE_TRIALS = 40
CURVE_LEVELS = 3
PLOTTED_LEVELS = 32


def accuracy(level: np.ndarray, outcome: np.ndarray) -> float:
    """The share of right answers, on the trials that have one."""
    right = np.where(level > 0, outcome, 1 - outcome)[abs(level) > 1e-3 * abs(level).max()]
    return float(right.mean()) if len(right) else np.nan


def shift_row(trials: Trials, outcome: np.ndarray, **options: Any) -> dict[str, Any]:
    """A row of shifts.csv. The options are those of `fit_psychometric`."""
    ratio = trials.count_ratio
    estimate = fit_psychometric(trials.level, outcome, ratio, **options)
    pse, notes = estimate.pse, list(estimate.notes)
    if np.ptp(ratio) == 0:
        notes.append("no shift: the ratio of the counts never varies")
        pse = Interval() if ratio[0] else pse  # it would mix the shift with a side preference
    return {
        "shift": estimate.shift.value,
        "low": estimate.shift.low,
        "high": estimate.shift.high,
        "bracket_low": estimate.shift_bracket.low,
        "bracket_high": estimate.shift_bracket.high,
        "method": estimate.method,
        **_columns("preference", Interval(0 - pse.value, 0 - pse.high, 0 - pse.low)),
        "threshold": estimate.threshold.value,
        "lapse": estimate.lapse.value,
        "accuracy": accuracy(trials.level, outcome),
        "trials": len(trials),
        "deviance": estimate.deviance,
        "deviance_p": estimate.deviance_p,
        "note": "; ".join(notes),
    }


def curve_tables(trials: Trials, outcome: np.ndarray, **options: Any) -> dict[str, pd.DataFrame]:
    """`curves`, a fit for each trial type with enough trials, and the `proportions` behind them."""
    curves, proportions = [], []
    for name, rows in trials.types().items():
        level, own = trials.level[rows], outcome[rows]
        bins = PLOTTED_LEVELS if len(np.unique(level.round(2))) > PLOTTED_LEVELS else RESOLUTION
        weights = (
            equal_weights(options["clusters"][rows]) if options.get("equal_clusters") else None
        )
        cells = Cells.count(level, 0 * level, own, weights, bins)
        points = {
            "level": cells.level,
            "trials": np.bincount(cells.index),
            "proportion": cells.mean(own),
        }
        proportions.append(pd.DataFrame({"type": name, **points}))
        row: dict[str, Any] = {"type": name, "trials": len(own)}
        estimate = Estimate("none", notes=("too few trials or levels for a curve",))
        if len(own) >= CURVE_TRIALS and len(cells.level) >= CURVE_LEVELS:
            chosen = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in options.items()}
            estimate = fit_psychometric(level, own, **chosen)
        for quantity in "pse", "threshold", "lapse":
            row |= _columns(quantity, getattr(estimate, quantity))
        row |= {"method": estimate.method, "deviance": estimate.deviance}
        curves.append(row | {"deviance_p": estimate.deviance_p, "note": "; ".join(estimate.notes)})
    return {"curves": pd.DataFrame(curves), "proportions": pd.concat(proportions)}


def _columns(name: str, interval: Interval) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval, strict=True))
