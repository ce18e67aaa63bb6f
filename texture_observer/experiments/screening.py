"""Finding the people whose responses can't be analyzed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..analysis import GROUP, Condition, Section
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
        name: _constant(responses, rows) or _backward(responses, rows)
        for name, rows in responses.people().items()
    }
    kept, found = np.ones(len(responses.choices), bool), {}
    for condition, inside in responses.conditions().items():
        unusable = []
        for name, own in responses[inside].people().items():
            if reason := everywhere[name] or _backward(responses, inside[own]):
                unusable.append(Unusable(name, reason, len(own)))
                kept[inside[own]] = False
        found[condition] = Screening(unusable, condition=condition)
    if not kept.any():
        reasons = {f"  {own.name}: {own.reason}": 0 for s in found.values() for own in s.unusable}
        listed = "\n".join(list(reasons)[:10])
        raise InputError(f"{responses.files[0]}: nobody can be analyzed.\n{listed}")
    return responses[kept], found


def _constant(responses: Responses, rows: np.ndarray) -> str:
    choices = responses.choices[rows]
    return "" if np.ptp(choices) else responses.columns.response.constant(choices[0])


def _backward(responses: Responses, rows: np.ndarray) -> str:
    return responses.columns.response.backward(
        responses.trials.without_items()[rows], responses.coded[rows]
    )
