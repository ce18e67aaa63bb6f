"""Observers doing a design's experiment, and the analysis of their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ..analysis import Outcomes, Section
from ..design import Design, Trials
from ..errors import InputError
from ..fitting import Recording, record
from ..observers import ImageObserver, Observer, Observers, Training, make_observers, prepare
from ..tasks import Task

REPEATS_TRAINING = "repeats a training trial"


class Model(NamedTuple):
    """What a report must say of an observer."""

    name: str
    parameters: dict[str, float]
    """Those that were set, where its answers are shown without a fit."""
    encoding: str | None
    """What an observer of pixels reads."""
    training: Training | None


@dataclass(frozen=True, eq=False)
class Models(Section):
    models: list[Model]
    shared_images: int = 0
    """The tested trials that have an image, though not all, in common with a training trial."""

    @classmethod
    def of(cls, recordings: Sequence[Recording], fitted: bool = False) -> Self:
        models = []
        for recording in recordings:
            observer = recording.observer
            parameters = {} if fitted and recording.is_fitted else observer.parameters
            models.append(
                Model(
                    observer.name,
                    parameters,
                    observer.encoding() if isinstance(observer, ImageObserver) else None,
                    observer.training,
                )
            )
        shared = max(np.sum((own.repeats > 0) & (own.repeats < 1)) for own in recordings)
        return cls(models, int(shared))


@dataclass(frozen=True)
class Session:
    """Observers' answers to the same trials. Only the `tested` ones are new to them all."""

    task: Task
    trials: Trials
    recordings: list[Recording]
    tested: np.ndarray

    @classmethod
    def of(cls, task: Task, observers: Sequence[Observer], trials: Trials) -> Self:
        recordings = record(observers, trials, most_settings=1)
        tested = np.all([recording.repeats < 1 for recording in recordings], axis=0)
        if not tested.any():
            raise InputError(f"{task.design.name}: every tested trial {REPEATS_TRAINING}.")
        return cls(task, trials, recordings, tested)

    def analyze(self, link: str = "logistic") -> list[Section]:
        """The task's analyses of every observer."""
        trials, sections = self.trials[self.tested], []
        for analysis in self.task.analyses(trials, link):
            parts = {
                own.observer.name: analysis.of(trials, own_outcomes(own)[self.tested])
                for own in self.recordings
            }
            sections.append(Section.stack(parts, "source"))
        return sections


def trained_observers(
    design: Design, given: Observers, device: str, jobs: int | None
) -> list[Observer]:
    observers = make_observers(design, given)
    prepare(observers, device, jobs)
    return observers


def own_outcomes(recording: Recording) -> Outcomes:
    """An observer's answers as they are: without lapses, with chance over displays and training."""
    displays, rng = recording.displays, np.random.default_rng(recording.observer.design.seed)
    return Outcomes(
        recording.model().as_given(recording.answers, recording.samples[0], rng),
        clusters=np.arange(len(displays)) if displays.draws is None else displays.draws,
        decision=recording.answers.decision_value,
        alternatives=recording.alternatives,
        lapse=0,
        seed=recording.observer.design.seed,
    )


def observer_settings(design: Design, observers: Sequence[Observer], device: str) -> dict[str, Any]:
    """What result.json records of every command that has observers."""
    parameters = {observer.name: observer.parameters for observer in observers}
    return {"seed": design.seed, "observers": parameters, "device": device}
