"""An observer's evidence for some stimuli, as a function of its parameters."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np
from scipy.special import ndtri

from ..analysis.groupings import equal_shares
from ..design import Trials
from ..observers import Observer, Parameter
from .fit import Fit

QUANTILES = 32
COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
LEAST_PROBABILITY = 1e-9

Values = dict[str, float]


@dataclass(frozen=True)
class Evidence(ABC):
    has_noise: bool
    """Whether the observer has noise of its own. If not, evidence has an RMS of about 1."""
    settings: list[Values]
    """The values of its whole-number parameters, among which a fit chooses."""

    @property
    def continuous(self) -> dict[str, Parameter]:
        return {}

    @abstractmethod
    def at(self, setting: int, values: Values) -> np.ndarray:
        """Equally likely values (stimuli, samples), at a setting and continuous parameters."""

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
    displays: Trials
    per_stimulus: int
    unit: float

    @property
    def continuous(self) -> dict[str, Parameter]:
        return continuous_parameters(self.observer)

    def at(self, setting: int, values: Values) -> np.ndarray:
        observer = self.observer.with_parameters(**self.settings[setting], **values)
        samples = display_samples(observer, self.displays, self.has_noise)
        return pool(samples, self.per_stimulus, self.has_noise) / self.unit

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


def display_samples(observer: Observer, displays: Trials, has_noise: bool) -> np.ndarray:
    """(displays, samples): the observer's probability, or else its decision values."""
    if has_noise:
        return observer.predict(displays)[:, None]
    return quantiles(observer.decision_samples(displays))


def pool(samples: np.ndarray, per_stimulus: int, has_noise: bool) -> np.ndarray:
    """From the samples of displays, of which each stimulus has a run, those of the stimuli."""
    samples = samples.reshape(len(samples) // per_stimulus, -1)
    if not has_noise:
        return quantiles(samples)
    return ndtri(np.clip(samples.mean(axis=1), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))[:, None]


def quantiles(samples: np.ndarray) -> np.ndarray:
    """Each row's equally likely values, reduced to the means of at most 32 equal shares."""
    count = samples.shape[1]
    if count <= QUANTILES:
        return samples
    return np.sort(samples) @ equal_shares(count, QUANTILES)


def display_rows(stimuli: np.ndarray, per_stimulus: int) -> np.ndarray:
    return (stimuli[:, None] * per_stimulus + np.arange(per_stimulus)).ravel()


def root_mean_square(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(samples**2))) or 1.0
