"""The protocol that every observer follows."""

import copy
import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..analysis.likelihood import is_noiseless
from ..design import Design, Trials
from ..errors import InputError, NotApplicableError, unknown
from ..features import Extractor
from ..tasks import task_of
from .kept import Kept
from .parameter import Parameter, Simpler
from .scatter import Scatter

TIE = 1e-6


class Answers(NamedTuple):
    """What an observer's `respond` gives.

    Parameters
    ----------
    decision_value : array, (trials,)
        The evidence for left, first or above. In an adjustment, the estimate ⊖ the range's center.
    probability : array, (trials,)
        Of that choice.

    Examples
    --------
    >>> tob.Answers.by_sign(np.array([-2.0, 0, 3])).probability
    array([0. , 0.5, 1. ])
    """

    decision_value: np.ndarray
    probability: np.ndarray

    @classmethod
    def by_sign(cls, decision: np.ndarray) -> Self:
        """The answers of an observer without noise: 0 or 1, and ½ for a tie within round-off."""
        decision = np.where(abs(decision) < TIE, 0, decision)
        return cls(decision, (np.sign(decision) + 1) / 2)

    @property
    def noiseless(self) -> bool:
        return is_noiseless(self.probability)


class Training(NamedTuple):
    """What an observer learned from."""

    sets: int
    trials_each: int
    inseparable: int
    """The sets that no readout could separate, for which some errors were allowed."""


class Observer(ABC):
    """The base of all observers: what answers a design's trials. A subclass needs only `respond`.

    One that sets no `name` is named for its class: MedianSizeObserver is "median-size".

    Parameters
    ----------
    design : Design
    **parameters : float
        Values of its `free_parameters`. Others come from the design's, and else their defaults.

    Examples
    --------
    >>> class FirstItemObserver(tob.Observer):
    ...     def respond(self, trials):
    ...         return tob.Answers.by_sign(self.item_values(trials)[:, 0, 0])
    >>> observer = FirstItemObserver(tob.load_design("li2017"))
    >>> observer.name, observer.predict(tob.Trials.from_values([[5, -20]]))
    ('first-item', array([1.]))
    """

    name: str
    parameter_names: ClassVar[tuple[str, ...]] = ()
    """The keys of a design's [parameters] table that the class can use."""
    needs_training: ClassVar[bool] = False
    sees_pixels: ClassVar[bool] = False
    sees_only_values: ClassVar[bool] = False
    expects_design: ClassVar[bool] = False
    """Whether it takes the items to come from the design's distribution."""
    simpler: ClassVar[Simpler | None] = None
    """A simpler observer that it contains, against which it is tested."""
    training: Training | None = None
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            words = cls.__name__.removesuffix("Observer") or cls.__name__
            cls.name = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", words).lower()

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        """Remember the arguments after the design, so that `for_design` can give them again."""
        observer = super().__new__(cls)
        keywords.pop("design", None)
        observer._arguments = arguments[1:], keywords
        return observer

    def __init__(self, design: Design, **parameters: float) -> None:
        self.design, self.task = design, task_of(design)
        self._kept = Kept()
        self.check_applies()
        self.parameters = {
            name: free.check(name, design.parameters.get(name, free.default))
            for name, free in self.free_parameters.items()
        }
        self._update(parameters)

    def check_applies(self) -> None:  # noqa: B027
        """Call `refuse` if the design's task is not one that this observer can do."""

    def check_seen(self, trials: Trials) -> None:  # noqa: B027
        """Call `refuse` if people's trials lack what no matching display can stand for."""

    @abstractmethod
    def respond(self, trials: Trials) -> Answers: ...

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {}

    def fit(self, training: Trials | None = None) -> Self:
        """Learn from trials and their right answers, if this observer learns. Never from people."""
        return self

    def share(self, extractor: Extractor) -> None:  # noqa: B027
        """Take features from this extractor, as the design's other observers do."""

    def prepare(self) -> None:
        """Learn what is needed before the first trial of an experiment."""
        if self.needs_training:
            self.fit(self.task.training_trials())

    @property
    def block_size(self) -> int:
        """The most trials to be asked about at a time, which bounds the memory that it takes."""
        return 1024

    def predict(self, trials: Trials) -> np.ndarray:
        """The probability of left, first or above on each trial, or the value that it would set."""
        return self.task.columns.response.predicted(*self.respond(trials))[1]

    def has_noise(self, answers: Answers) -> bool:
        """Whether its probabilities are fitted as they are. If not, fits add decision noise."""
        return not answers.noiseless

    def derived(self, parameters: dict[str, float]) -> dict[str, float]:
        """Other ways to state fitted parameters, to be reported beside them."""
        return {}

    def decision_samples(self, trials: Trials) -> np.ndarray:
        """Equally likely decision values (trials, samples): one, unless the observer is random."""
        return self.respond(trials).decision_value[:, None]

    def alternatives(self, trials: Trials) -> np.ndarray | None:
        """Decision values (trials, n) that stray as far as chance in its training would."""
        return None

    def repeats(self, trials: Trials) -> np.ndarray:
        """1 for a trial that it was trained on, ½ if it saw only some of the images, else 0."""
        return np.zeros(len(trials))

    def uses(self, key: str) -> bool:
        """Whether a setting of parameters, drawing or learning could change its answers."""
        table, _, name = key.partition(".")
        if table == "parameters":
            return name in (self.parameters or self.parameter_names)
        return not self.sees_only_values

    def with_parameters(self, **parameters: float) -> Self:
        other = copy.copy(self)
        other._update(parameters)
        return other

    def for_design(self, design: Design) -> Self:
        """A copy for another design, with the same arguments and whatever was set on it since."""
        if design == self.design:
            return copy.copy(self)
        arguments, keywords = self._arguments
        as_made, other = (type(self)(own, *arguments, **keywords) for own in (self.design, design))
        vars(other).update(_changed(self.settings(), as_made.settings()))
        other._update(_changed(self.parameters, as_made.parameters))
        return other

    def settings(self) -> dict[str, Any]:
        """The attributes that are plain values or functions."""
        return {
            name: value
            for name, value in vars(self).items()
            if isinstance(value, str | float | int) or callable(value)
        }

    def describe_arguments(self) -> str:
        arguments, keywords = self._arguments
        given = keywords | self.parameters
        return ", ".join(
            [*map(str, arguments), *(f"{key}={value}" for key, value in given.items())]
        )

    def refuse(self, reason: str) -> NotApplicableError:
        error = NotApplicableError(f"{self.name} doesn't apply to {self.design.name}: {reason}.")
        error.observer, error.reason = self.name, reason
        return error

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


class MeanObserver(Observer):
    """An observer of the items' values, whose summary stands for their mean."""

    sees_only_values = True

    def check_applies(self) -> None:
        if self.task.judged == "sd":
            raise self.refuse("the two means are equal, and the task is to judge the SD")
        if self.task.judged is None:
            raise self.refuse("the design doesn't state the boundary of the item values")

    def require_range(self) -> None:
        if np.isinf(self.task.feature.span):
            raise self.refuse("it needs the range of the sizes: bounds that start above 0")


class NoisyObserver(MeanObserver):
    """One whose estimate has a distribution of its own. It works on the feature's scale."""

    def has_noise(self, answers: Answers) -> bool:
        return True

    @property
    @abstractmethod
    def scatter(self) -> Scatter:
        """The family of distributions that its settings have, in an adjustment."""

    @abstractmethod
    def scatter_terms(self, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        """(trials, terms): each trial's member of that family, from what `on_scale` gives."""

    def settings_of(self, trials: Trials) -> np.ndarray:
        """For each trial, the center of its settings and then the terms of their scatter."""
        means, deviations = self.on_scale(trials)
        return np.c_[self.task.evidence(means, trials), self.scatter_terms(means, deviations)]

    def on_scale(self, trials: Trials) -> tuple[np.ndarray, np.ndarray]:
        """Each ensemble's mean, which for sizes is the geometric one, and its items ⊖ that."""
        values, feature = self.item_values(trials), self.task.feature
        origins = self.task.origins(values)
        means = feature.moved(
            origins, self.task.mean(feature.difference(values, origins[..., None]))
        )
        return means, feature.difference(values, means[..., None])


class StandardObserver(Observer):
    """An observer of how one ensemble's items lie about a boundary or a probe."""

    sees_only_values = True

    def check_applies(self) -> None:
        if self.task.categories is None:
            raise self.refuse("it judges one ensemble against a boundary or a probe")
        self.categories, self.feature = self.task.categories, self.task.feature

    def offsets(self, trials: Trials) -> np.ndarray:
        """(trials, items): the values ⊖ the standard."""
        standards = self.task.standards(trials)
        assert standards is not None
        return self.feature.difference(self.item_values(trials)[:, 0], standards[:, None])


def _changed(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """A function that the constructor made anew is not a change, though it compares unequal."""

    def identity(value: Any) -> Any:
        return getattr(value, "__code__", value)

    return {k: v for k, v in now.items() if k not in before or identity(v) != identity(before[k])}
