"""The protocol that every analysis follows. It can't tell a person from a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, NamedTuple, Self

import numpy as np

from ..design import Trials
from .cells import equal_weights
from .estimate import Estimate
from .psychometric import fit_psychometric
from .section import S

GROUP = "group"


@dataclass(frozen=True)
class Outcomes:
    """The response to each trial, and what is known of the chance in them.

    An observer's `values` are the probability of each choice, or a row of equally likely settings.
    The other fields are arguments of `fit_psychometric`.
    """

    values: np.ndarray
    clusters: np.ndarray | None = None
    equal_clusters: bool = False
    decision: np.ndarray | None = None
    alternatives: np.ndarray | None = None
    lapse: float | None = None
    seed: int = 0

    def __getitem__(self, rows: np.ndarray) -> Self:
        arrays = {name: a[rows] for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **arrays)

    @property
    def weights(self) -> np.ndarray:
        if self.equal_clusters and self.clusters is not None:
            return equal_weights(self.clusters)
        return np.ones(len(self.values))

    def fit(self, level: np.ndarray, count_ratio: np.ndarray | float = 0) -> Estimate:
        options = {name: value for name, value in vars(self).items() if name != "values"}
        return fit_psychometric(level, self.values, count_ratio, **options)


class Measure(NamedTuple):
    """One number of an analysis, found quickly and without its interval. NaN if there is none."""

    of: Callable[[Trials, Outcomes], float]
    null: float
    """The value that a plain average has."""


class Analysis(ABC, Generic[S]):
    person_by_person: ClassVar[bool] = False
    """Whether a group is the mean of its people. An observer is then taken as fitted to each."""

    @abstractmethod
    def of(self, trials: Trials, outcomes: Outcomes) -> S:
        """For one person or observer."""

    def of_group(self, trials: Trials, outcomes: Outcomes, people: dict[str, S]) -> S:
        """For everyone, whose own sections are given too. The clusters are the people."""
        return self.of(trials, outcomes)

    def measures(self) -> dict[str, Measure]:
        """Those for which an experiment's power can be simulated, the usual one first."""
        return {}


def accuracy(level: np.ndarray, outcome: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The share of right answers, on the trials that have one."""
    answerable = abs(level) > 1e-3 * abs(level).max()
    if not answerable.any():
        return np.nan
    right = np.where(level > 0, outcome, 1 - outcome)[answerable]
    return float(np.average(right, weights=None if weights is None else weights[answerable]))
