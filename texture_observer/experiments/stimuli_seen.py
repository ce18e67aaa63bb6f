"""The stimuli that people saw, as displays that observers can answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

import numpy as np
import pandas as pd

from ..analysis import Section
from ..design import Trials, place
from ..fitting import Recording, record
from ..observers import Observer
from ..tasks import Task

MATCHING_DISPLAYS = 32
"""For each stimulus, unless there are so many that this would make more than `MOST_DISPLAYS`."""
MOST_DISPLAYS = 8192
ARRANGEMENTS = 1024
"""The least number of displays, over all stimuli, where only the positions are unknown."""


class Known(Enum):
    """How much of each display the files give."""

    IMAGES = auto()
    DISPLAYS = auto()
    VALUES = auto()
    MEANS = auto()


@dataclass(frozen=True, eq=False)
class Shown(Section):
    known: Known
    stimuli: int
    per_stimulus: int
    """The most displays that any observer answered for a stimulus."""
    arranged: bool
    """Whether an observer needed the items to have positions."""
    random_attribute: str | None
    """What such an observer saw of each item that the files don't give, such as its color."""


@dataclass(frozen=True)
class StimuliSeen:
    recordings: list[Recording]
    index: np.ndarray
    """The stimulus of each of the people's trials."""
    shown: Shown

    @classmethod
    def of(cls, task: Task, observers: Sequence[Observer], trials: Trials) -> Self:
        """Have the observers answer each distinct stimulus, in displays that stand for it."""
        known = known_of(trials)
        index, first = _distinct(trials, known)
        stimuli, wanted = trials[first], task.design.testing.displays
        groups = [(list(observers), stimuli, 1)]
        if known is Known.MEANS:
            usual = min(MATCHING_DISPLAYS * len(first), MOST_DISPLAYS)
            each = max(2, math.ceil(max(usual, wanted) / len(first)))
            groups = [(list(observers), task.matching(_repeated(stimuli, each)), each)]
        elif seeing := [observer for observer in observers if observer.sees_pixels]:
            each = math.ceil(max(ARRANGEMENTS, wanted) / len(first)) if known is Known.VALUES else 1
            others = [observer for observer in observers if not observer.sees_pixels]
            groups = [
                (others, stimuli, 1),
                (seeing, place(task.design, _repeated(stimuli, each)), each),
            ]
        by_name = {own.observer.name: own for group in groups if group[0] for own in record(*group)}
        recordings = [by_name[observer.name] for observer in observers]
        arranged, items = len(groups) > 1, task.design.items
        unknown = items.attribute if items and arranged and trials.extra is None else None
        return cls(recordings, index, Shown(known, len(first), groups[-1][2], arranged, unknown))

    def repeats_training(self) -> np.ndarray:
        """Which of people's trials showed the very pixels of a trial that an observer learned."""
        if self.shown.known in (Known.MEANS, Known.VALUES):
            return np.zeros(len(self.index), bool)
        return np.any([recording.repeats == 1 for recording in self.recordings], axis=0)[self.index]


def known_of(trials: Trials) -> Known:
    if trials.images is not None:
        return Known.IMAGES
    if trials.values is None:
        return Known.MEANS
    return Known.VALUES if trials.x is None else Known.DISPLAYS


def _distinct(trials: Trials, known: Known) -> tuple[np.ndarray, np.ndarray]:
    """Each trial's index among the distinct stimuli, and where each of those first occurs."""
    arrays = {
        Known.IMAGES: [trials.ids],
        Known.MEANS: [trials.counts, trials.means, trials.sds, trials.conditions],
    }.get(
        known, [trials.values, trials.x, trials.y, trials.extra, trials.references, trials.probes]
    )
    rows = pd.DataFrame(np.hstack([a.reshape(len(a), -1) for a in arrays if a is not None]))
    index = pd.util.hash_pandas_object(rows, index=False).factorize()[0]
    return index, np.unique(index, return_index=True)[1]


def _repeated(stimuli: Trials, times: int) -> Trials:
    """Arrangements of the same values share a draw."""
    if stimuli.draws is None:
        stimuli = replace(stimuli, draws=np.arange(len(stimuli)))
    return stimuli[np.arange(len(stimuli)).repeat(times)]
