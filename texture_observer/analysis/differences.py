"""Differences between conditions, in a measure that each person has."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from .inference import Mean, holm

OTHERS = "others"


def differences(values: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for every pair of conditions, and for each against the mean of the others.

    `values` has a row for each person and a column for each condition, and is NaN where there is
    no value. The two kinds of row answer two questions, and p is corrected within each.
    """
    names = list(values)
    pairs = [(a, b, [b]) for a, b in combinations(names, 2)]
    against_others = [(a, OTHERS, [b for b in names if b != a]) for a in names if len(names) > 2]
    between_people = (values.count(axis=1) <= 1).all()
    rows = []
    for family in pairs, against_others:
        found = [_contrast(values[[a, *others]], between_people) for a, _, others in family]
        corrected = holm([difference.p for difference, _ in found])
        for (a, b, _), (difference, mean_of_a), p in zip(family, found, corrected, strict=True):
            _, low, high = difference.interval
            rows.append(
                {"a": a, "b": b, "difference": difference.value, "low": low, "high": high, "p": p}
                | {"p_uncorrected": difference.p, "t": difference.t, "df": difference.df}
                | {"mean_a": mean_of_a, "mean_b": mean_of_a - difference.value}
                | {
                    "people": difference.people,
                    "test": "between people" if between_people else "within people",
                }
            )
    return rows


def _contrast(values: pd.DataFrame, between_people: bool) -> tuple[Mean, float]:
    """The first column minus the mean of the others, and the first's mean over the same people."""
    others = values.shape[1] - 1
    weights = [1.0] + [-1 / others] * others
    if between_people:
        means = [Mean.of(own) for _, own in values.items()]
        return Mean.combined(means, weights), means[0].value
    complete = values.dropna().to_numpy(float)
    return Mean.of(complete @ np.array(weights)), Mean.of(complete[:, 0]).value
