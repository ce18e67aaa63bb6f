"""Finding the people whose responses can't be analyzed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from ..analysis import GROUP, Condition, Section, accuracy
from ..errors import InputError
from ..responses import Responses


class Unusable(NamedTuple):
    name: str
    reason: str
    rows: int


@dataclass(frozen=True, eq=False)
class Screening(Section):
    unusable: list[Unusable]


def screen(responses: Responses) -> tuple[Responses, dict[Condition, Screening]]:
    """The responses that can be analyzed, and who is left out of each condition.

    Keys can be swapped in one condition alone. One answer throughout a condition may be right.
    """
    if GROUP in responses.people():
        raise InputError(f"a participant is named '{GROUP}', as the group's rows are. Rename them.")
    everywhere = {
        name: _one_answer(responses, rows) or _swapped_keys(responses, rows)
        for name, rows in responses.people().items()
    }
    kept, found = np.ones(len(responses.choices), bool), {}
    for condition, inside in responses.conditions().items():
        unusable = []
        for name, own in responses[inside].people().items():
            if reason := everywhere[name] or _swapped_keys(responses, inside[own]):
                unusable.append(Unusable(name, reason, len(own)))
                kept[inside[own]] = False
        found[condition] = Screening(unusable, condition=condition)
    if not kept.any():
        reasons = {f"  {own.name}: {own.reason}": 0 for s in found.values() for own in s.unusable}
        listed = "\n".join(list(reasons)[:10])
        raise InputError(f"{responses.files[0]}: nobody can be analyzed.\n{listed}")
    return responses[kept], found


def _one_answer(responses: Responses, rows: np.ndarray) -> str:
    choices = responses.choices[rows]
    if np.ptp(choices):
        return ""
    return f"no PSE: always chose {responses.columns.answers[0 if choices[0] else 1]}"


def _swapped_keys(responses: Responses, rows: np.ndarray) -> str:
    """Significantly below chance, and not just by a strong bias: choices fall with the level."""
    trials, choices = responses.trials.without_items()[rows], responses.choices[rows]
    count = np.count_nonzero(trials.level)
    right = np.sum((trials.level != 0) & ((trials.level > 0) == (choices == 1)))
    if right == count or betainc(count - right, right + 1, 0.5) >= 0.005:
        return ""
    predictors = np.c_[trials.level, trials.count_ratio]
    predictors = predictors - predictors.mean(axis=0)
    if np.linalg.lstsq(predictors, choices - choices.mean())[0][0] >= -1e-9:
        return ""
    one, other = responses.columns.answers
    return (
        f"only {accuracy(trials.level, choices):.0%} right, far below chance. Are the keys for "
        f"{one} and {other} swapped? If so, exchange them with --map keys.{one}=…"
    )
