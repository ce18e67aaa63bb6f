"""An observer's evidence for some stimuli, as a function of its parameters."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np

from ..design import Trials
from ..observers import Observer, Parameter
from .fit import Fit
from .response_model import ResponseModel

COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
BLOCK = 2**14
"""The displays that an observer is asked about at a time."""
KEPT_BYTES = 50_000_000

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


class Asker:
    """Asks an observer about the same displays, with one set of parameters after another."""

    def __init__(self, observer: Observer, model: ResponseModel, displays: Trials) -> None:
        self.observer, self.model, self.displays = observer, model, displays
        self._kept: dict[tuple[tuple[str, float], ...], np.ndarray] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Answers are not sent to other processes."""
        return vars(self) | {"_kept": {}}

    def samples(self, parameters: Values) -> np.ndarray:
        if (samples := self._kept.get(key := tuple(parameters.items()))) is None:
            observer, count = self.observer.with_parameters(**parameters), len(self.displays)
            blocks = (
                [self.displays]
                if count <= BLOCK
                else (self.displays[start : start + BLOCK] for start in range(0, count, BLOCK))
            )
            samples = np.concatenate([self.model.samples(observer, block) for block in blocks])
            if count <= BLOCK and samples.nbytes * len(self._kept) < KEPT_BYTES:
                self._kept[key] = samples
        return samples


@dataclass(frozen=True)
class OnDemand(Evidence):
    """Asks the observer again for each set of parameters."""

    asker: Asker
    rows: np.ndarray
    """(stimuli, n): the asker's displays that stand for each stimulus."""
    unit: float

    @property
    def continuous(self) -> dict[str, Parameter]:
        return continuous_parameters(self.asker.observer)

    def at(self, setting: int, values: Values) -> np.ndarray:
        samples = self.asker.samples(self.settings[setting] | values)[self.rows.ravel()]
        return self.asker.model.pooled(samples, self.rows.shape[1]) / self.unit

    def __getitem__(self, stimuli: np.ndarray) -> Self:
        """People who saw much the same stimuli share an asker, and so the answers that it keeps."""
        rows, asker = self.rows[stimuli], self.asker
        if len(np.unique(stimuli)) > len(self.rows) / 2:
            return replace(self, rows=rows)
        own = Asker(asker.observer, asker.model, asker.displays[rows.ravel()])
        return replace(self, asker=own, rows=np.arange(rows.size).reshape(rows.shape))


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
