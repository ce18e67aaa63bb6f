"""Fitting every observer to every person, and ranking the observers."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..analysis import mean_and_error
from ..fitting import Candidates, Fit, fit_decision_noise, fit_observer
from ..observers import Observer
from ..parallel import map_processes
from ..responses import Responses

Unit = tuple[str, ...]
"""A participant, and their value in each `by` column."""


def units(responses: Responses) -> dict[Unit, np.ndarray]:
    """The rows that are fitted together."""
    groups = responses.labels.groupby(list(responses.labels), sort=False)
    return {key: group.index.to_numpy() for key, group in groups}


def fit_all(
    observers: Sequence[Observer],
    candidates: dict[str, Candidates],
    stimulus: np.ndarray,
    responses: Responses,
    seed: int,
    jobs: int | None,
) -> dict[tuple[str, Unit], Fit]:
    """Observers with `candidates` get decision noise. The others have noise of their own."""
    tasks: dict[tuple[str, Unit], Callable[[], Fit]] = {}
    for unit, rows in units(responses).items():
        choices = responses.choices[rows]
        for observer in observers:
            if observer.name in candidates:
                seen, index = np.unique(stimulus[rows], return_inverse=True)
                fit = partial(
                    fit_decision_noise, candidates[observer.name][seen], index, choices, seed
                )
            else:
                fit = partial(fit_observer, observer, responses.trials[rows], choices)
            tasks[observer.name, unit] = fit
    return dict(
        zip(
            tasks,
            map_processes(operator.call, list(tasks.values()), jobs, "Fitting observers"),
            strict=True,
        )
    )


def fits_table(fits: dict[tuple[str, Unit], Fit], labels: Sequence[str]) -> pd.DataFrame:
    rows = [
        {**dict(zip(labels, unit, strict=True)), "observer": name, **fit.row()}
        for (name, unit), fit in fits.items()
    ]
    table = pd.DataFrame(rows)
    return table[[*table.columns.drop("note"), "note"]]


def ranking(fits: pd.DataFrame, score: str) -> tuple[pd.DataFrame, str]:
    """Observers in order of `score`, with how far each is behind the best, and a conclusion.

    `behind` is the mean over people, and `se` its standard error over people.
    """
    sign = 1 if score == "aic" else -1
    costs = sign * fits.pivot_table(score, "participant", "observer", "sum")
    order = costs.sum().sort_values(kind="stable").index
    totals = (
        fits.groupby("observer")[list(dict.fromkeys(["log_likelihood", score]))].sum().loc[order]
    )
    gaps = [mean_and_error((costs[name] - costs[order[0]]).to_numpy()) for name in order]
    totals[["behind", "se"]] = gaps
    totals["best_for"] = costs.idxmin(axis=1).value_counts().reindex(order, fill_value=0)
    measure = "AIC" if score == "aic" else "cross-validated likelihood"
    critical = stdtrit(len(costs) - 1, 0.975)
    close = [
        name
        for name, (gap, error) in zip(order[1:], gaps[1:], strict=True)
        if not gap > critical * error
    ]
    if len(order) == 1:
        conclusion = f"Only {order[0]} was fitted, so there is nothing to rank."
    elif len(costs) == 1:
        conclusion = f"{order[0]} has the best {measure}, but one person gives no standard error."
    elif close:
        conclusion = (
            f"No observer wins clearly. {order[0]} has the best {measure}, but a paired t test "
            f"over people doesn't tell it from {', '.join(close)}."
        )
    else:
        conclusion = (
            f"{order[0]} has the best {measure}, significantly so over people (paired t tests)."
        )
    return totals.reset_index(), conclusion
