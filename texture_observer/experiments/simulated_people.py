"""People simulated from an observer, and the tests that their experiments are put to."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..analysis import Outcomes, fit_psychometric
from ..analysis.inference import Mean
from ..analysis.protocol import Measure
from ..design import Trials
from ..design.feature import Size
from ..errors import InputError
from ..fitting import Recording, ResponseModel
from ..tasks import Task

RATIO_NOISE = 0.25
"""The default noise where levels are log₂ ratios and the response is a choice."""
LAPSE = 0.02
RESAMPLES = 400
POOL = 1_000_000
"""The settings that stand for all those that a person might make on the design's trials."""


@dataclass(frozen=True)
class SimulatedPeople:
    """They share an observer's evidence, its noise and a lapse rate."""

    trials: Trials
    model: ResponseModel
    evidence: np.ndarray
    slope: float
    """The evidence for each unit of level."""
    values: dict[str, float]
    seed: int

    @classmethod
    def of(cls, recording: Recording, rows: np.ndarray, noise: float, lapse: float) -> Self:
        """`noise` is in units of the level, and is added where the observer has none of its own."""
        trials, model, task = recording.displays[rows], recording.model(), recording.observer.task
        evidence, slope = model.pooled(recording.samples[0][rows], 1), 1.0
        if task.asks_choice:  # where evidence may be on any scale
            predictors = np.c_[trials.level, trials.count_ratio, np.ones(len(trials))]
            slope = np.linalg.lstsq(predictors, evidence.mean(axis=1))[0][0]
        if not slope > 0:
            raise InputError(
                f"the decision value of {recording.observer.name} doesn't rise with the level. "
                "Choose another observer."
            )
        values = {"bias": 0, "gain": 1, "lapse": lapse, "noise": noise * slope}
        return cls(trials, model, evidence, slope, values, task.design.seed)

    @cached_property
    def outcomes(self) -> np.ndarray:
        """All that they might do on each trial."""
        rng, draws = np.random.default_rng(self.seed), max(8, POOL // len(self.trials))
        return self.model.outcomes(self.evidence, self.values, rng, draws)

    def dealt(self, rng: np.random.Generator, people: int, count: int) -> np.ndarray:
        """The trials (people, count) that people get, in shuffled passes."""
        total = len(self.trials)
        order = rng.permuted(np.tile(np.arange(total), (people, -(-count // total), 1)), axis=2)
        return order.reshape(people, -1)[:, :count]


def added_noise(
    given: float | None, recordings: Sequence[Recording], task: Task, trials: Trials
) -> float:
    """That given, or else a round guess that leaves the task neither hopeless nor trivial."""
    if given is not None:
        if all(own.has_noise for own in recordings):
            raise InputError("noise has no effect: these observers have their own. Leave it out.")
        return given
    if task.asks_choice and (isinstance(task.feature, Size) or task.judged == "sd"):
        return RATIO_NOISE
    scale = (
        trials.level.std() if task.asks_choice else np.nanstd(task.offsets(trials), axis=2).mean()
    )
    return float(f"{scale / 2:.2g}") or task.feature.unit / 10


class GroupTest(ABC):
    """How an experiment's responses give a 95% interval for a measure."""

    null: float
    """The value that a plain average has."""

    @abstractmethod
    def expected(self, people: SimulatedPeople) -> float:
        """The value that the measure tends to."""

    @abstractmethod
    def default_spread(self, expected: float) -> float:
        """The SD of the measure between people, if none is given."""

    @abstractmethod
    def intervals(
        self, people: SimulatedPeople, spread: float, sizes: Sequence[int], count: int, run: int
    ) -> list[tuple[float, float, float]]:
        """For a group of each size, with `count` trials each: the interval's two ends, and the
        share of its people whose trials gave no value."""

    def responses(
        self, people: SimulatedPeople, spread: float, rows: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Coded, to trials (people, count)."""
        return people.model.pick(people.outcomes, rows, rng)


class PooledShift(GroupTest):
    """The shift of the pooled fit, with a bootstrap over people."""

    null = 0.0

    def expected(self, people: SimulatedPeople) -> float:
        trials = people.trials
        return fit_psychometric(
            trials.level, people.outcomes, trials.count_ratio, resamples=1
        ).shift.value

    def default_spread(self, expected: float) -> float:
        return 0.1

    def responses(
        self, people: SimulatedPeople, spread: float, rows: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        shifts = (
            rng.normal(0, spread * people.slope, (len(rows), 1)) * people.trials.count_ratio[rows]
        )
        sample = people.evidence[rows, rng.integers(people.evidence.shape[1], size=rows.shape)]
        return people.model.simulate((sample + shifts).reshape(-1, 1), people.values, rng).reshape(
            rows.shape
        )

    def intervals(
        self, people: SimulatedPeople, spread: float, sizes: Sequence[int], count: int, run: int
    ) -> list[tuple[float, float, float]]:
        level, ratio, intervals = people.trials.level, people.trials.count_ratio, []
        for size in sizes:
            rng = np.random.default_rng([people.seed, size, count, run])
            rows = people.dealt(rng, size, count)
            choices, who = (
                self.responses(people, spread, rows, rng).ravel(),
                np.arange(size).repeat(count),
            )
            rows = rows.ravel()
            fit = fit_psychometric(
                level[rows], choices, ratio[rows], clusters=who, seed=run, resamples=RESAMPLES
            )
            intervals.append((fit.shift.low, fit.shift.high, 0.0))
        return intervals


class MeanOverPeople(GroupTest):
    """Each person's own value, and a t interval. How people differ is added to their values."""

    def __init__(self, measure: Measure) -> None:
        self.measure, self.null = measure

    def expected(self, people: SimulatedPeople) -> float:
        return self.measure(people.trials, Outcomes(people.outcomes))

    def default_spread(self, expected: float) -> float:
        """A third of the effect, as the shift's 0.1 is of its usual 0.3."""
        return abs(expected - self.null) / 3

    def intervals(
        self, people: SimulatedPeople, spread: float, sizes: Sequence[int], count: int, run: int
    ) -> list[tuple[float, float, float]]:
        """A smaller group is the first people of the largest."""
        rng = np.random.default_rng([people.seed, count, run])
        rows = people.dealt(rng, max(sizes), count)
        each = zip(rows, self.responses(people, spread, rows, rng), strict=True)
        values = np.array(
            [self.measure(people.trials[own], Outcomes(coded)) for own, coded in each]
        )
        values += rng.normal(0, spread, len(values))
        means = (Mean.of(values[:size]) for size in sizes)
        return [
            (*mean.interval[1:], 1 - mean.people / size)
            for mean, size in zip(means, sizes, strict=True)
        ]
