"""The protocol that every observer follows."""

import copy
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..design import Design, Trials
from ..errors import InputError, NotApplicableError, unknown
from ..tasks import AgainstBoundary, task_of

TIE = 1e-6


class Answers(NamedTuple):
    """For each trial; both favor left, first or above."""

    decision_value: np.ndarray
    probability: np.ndarray

    @classmethod
    def by_sign(cls, decision: np.ndarray) -> Self:
        """The answers of an observer without noise: 0 or 1, and ½ for a tie within round-off."""
        decision = np.where(abs(decision) < TIE, 0, decision)
        return cls(decision, (np.sign(decision) + 1) / 2)


class Parameter(NamedTuple):
    """A free parameter's default, and the range in which it is fitted."""

    default: float
    low: float
    high: float
    kind: str = "log"
    """'log' for any positive value, 'fraction' for 0 to 1, or 'count' for a whole number."""

    def check(self, name: str, value: float) -> float:
        valid, wanted = {
            "log": (1e-9 <= value <= 1e9, "from 1e-9 to 1e9"),
            "fraction": (0 <= value <= 1, "from 0 to 1"),
            "count": (value >= 1 and value % 1 == 0, "a whole number from 1"),
        }[self.kind]
        if not valid:
            raise InputError(f"{name} must be {wanted}, not {value:g}.")
        return value


class Observer(ABC):
    """Answers a design's trials. Parameters come from keywords, else the design, else defaults."""

    name: str
    parameter_names: ClassVar[tuple[str, ...]] = ()
    """The keys of a design's [parameters] table that the class can use."""
    needs_training: ClassVar[bool] = False

    def __init__(self, design: Design, **parameters: float) -> None:
        self.design, self.task = design, task_of(design)
        self.check_applies()
        self.parameters = {
            name: free.check(name, design.parameters.get(name, free.default))
            for name, free in self.free_parameters.items()
        }
        self._update(parameters)

    @abstractmethod
    def check_applies(self) -> None:
        """Call `refuse` if the design's task is not one that this observer can do."""

    @abstractmethod
    def respond(self, trials: Trials) -> Answers: ...

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {}

    def fit(self, training: Trials | None = None) -> Self:
        """Learn from trials and their right answers, if this observer learns. Never from people."""
        return self

    def predict(self, trials: Trials) -> np.ndarray:
        """The probability of left, first or above on each trial."""
        return self.respond(trials).probability

    def decision_samples(self, trials: Trials) -> np.ndarray:
        """Equally likely decision values (trials, samples): one, unless the observer is random."""
        return self.respond(trials).decision_value[:, None]

    def with_parameters(self, **parameters: float) -> Self:
        other = copy.copy(self)
        other._update(parameters)
        return other

    def refuse(self, reason: str) -> NotApplicableError:
        return NotApplicableError(f"{self.name} doesn't apply to {self.design.name}: {reason}.")

    def item_values(self, trials: Trials) -> np.ndarray:
        """(trials, ensembles, items), padded with NaN."""
        if trials.values is None:
            raise self.refuse("it needs each item's value, which the trials don't list")
        return self.task.values(trials)

    def _update(self, parameters: dict[str, float]) -> None:
        free = self.free_parameters
        for name in parameters.keys() - free.keys():
            raise InputError(f"{self.name}: {unknown('parameter', name, free)}")
        checked = {name: free[name].check(name, value) for name, value in parameters.items()}
        self.parameters = {**self.parameters, **checked}


class BoundaryObserver(Observer):
    """An observer of the item values of one ensemble."""

    task: AgainstBoundary

    def check_applies(self) -> None:
        if not isinstance(self.task, AgainstBoundary):
            raise self.refuse("it judges one ensemble against a boundary, so it needs [ensemble]")
        self.ensemble = self.task.settings

    def offsets(self, trials: Trials) -> np.ndarray:
        """(trials, items): the values relative to the boundary."""
        return self.item_values(trials)[:, 0] - self.ensemble.boundary
