"""An observer's evidence for some stimuli, as a function of its parameters."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from ..design import Trials
from ..observers import Observer, Parameter
from .fit import Fit
from .response_model import ResponseModel

COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
BLOCK = 2**14
"""The displays that an observer is asked about at a time."""

Values = dict[str, float]


@dataclass(frozen=True)
class Evidence(ABC):
    settings: list[Values]
    """The values of its whole-number parameters, among which a fit chooses."""

    @property
    def continuous(self) -> dict[str, Parameter]:
        return {}

    @abstractmethod
    def at(self, setting: int, values: Values) -> np.ndarray:
        """(stimuli, samples), at a setting and continuous parameters."""

    def fitted(self, fit: Fit) -> np.ndarray:
        return self.at(fit.setting, {name: fit.values[name] for name in self.continuous})

    @abstractmethod
    def __getitem__(self, stimuli: np.ndarray) -> Self: ...


@dataclass(frozen=True)
class Tabulated(Evidence):
    """That of an observer without continuous parameters, which is found once for all people."""

    tables: list[np.ndarray]

    def at(self, setting: int, values: Values) -> np.ndarray:
        return self.tables[setting]

    def __getitem__(self, stimuli: np.ndarray) -> Self:
        return replace(self, tables=[table[stimuli] for table in self.tables])


@dataclass(frozen=True)
class OnDemand(Evidence):
    """Asks the observer again for each set of parameters."""

    observer: Observer
    model: ResponseModel
    displays: Trials
    per_stimulus: int
    unit: float

    @property
    def continuous(self) -> dict[str, Parameter]:
        return continuous_parameters(self.observer)

    def at(self, setting: int, values: Values) -> np.ndarray:
        observer = self.observer.with_parameters(**self.settings[setting], **values)
        samples = np.concatenate([self.model.samples(observer, block) for block in self._blocks])
        return self.model.pooled(samples, self.per_stimulus) / self.unit

    @cached_property
    def _blocks(self) -> list[Trials]:
        return [
            self.displays[start : start + BLOCK] for start in range(0, len(self.displays), BLOCK)
        ]

    def __getitem__(self, stimuli: np.ndarray) -> Self:
        return replace(self, displays=self.displays[display_rows(stimuli, self.per_stimulus)])


def continuous_parameters(observer: Observer) -> dict[str, Parameter]:
    return {name: free for name, free in observer.free_parameters.items() if free.kind != "count"}


def count_settings(observer: Observer, most_items: int) -> list[Values]:
    """Every combination of counts worth trying. The first is the observer's own."""
    names = [name for name, free in observer.free_parameters.items() if free.kind == "count"]
    usual = [count for count in COUNTS if count < most_items] + [most_items]
    each = [dict.fromkeys([min(observer.parameters[name], most_items), *usual]) for name in names]
    return [dict(zip(names, counts, strict=True)) for counts in product(*each)]


def display_rows(stimuli: np.ndarray, per_stimulus: int) -> np.ndarray:
    return (stimuli[:, None] * per_stimulus + np.arange(per_stimulus)).ravel()
