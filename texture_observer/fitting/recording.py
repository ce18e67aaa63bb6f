"""All that fits and analyses need of observers' answers, taken in one pass over the displays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..design import Trials
from ..observers import Answers, Observer, in_blocks
from .evidence import (
    Asker,
    Evidence,
    OnDemand,
    Tabulated,
    Values,
    continuous_parameters,
    count_settings,
)
from .models import response_model
from .response_model import ResponseModel

VARIANTS = 24


@dataclass(frozen=True)
class Recording:
    observer: Observer
    displays: Trials
    per_stimulus: int
    """How many consecutive displays stand for each stimulus."""
    answers: Answers
    alternatives: np.ndarray | None
    repeats: np.ndarray
    """As `Observer.repeats` gives."""
    has_noise: bool
    settings: list[Values]
    samples: list[np.ndarray]
    """(displays, samples) at each setting."""

    @property
    def is_fitted(self) -> bool:
        """Whether it has parameters that must be fitted before its answers mean much."""
        return bool(continuous_parameters(self.observer))

    def model(self, lapse: float | None = None) -> ResponseModel:
        return response_model(self.observer, self.has_noise, lapse)

    @cached_property
    def evidence(self) -> Evidence:
        return self._evidence(self.samples, self._by_stimulus)

    @property
    def variant_df(self) -> int:
        """The degrees of freedom of a variance over the variants."""
        sources = (
            [VARIANTS] if self.alternatives is None else [VARIANTS, self.alternatives.shape[1]]
        )
        return min(sources) - 1

    def variants(self, seed: int) -> Iterator[Evidence]:
        """Evidence that other displays and training might have given, if either was by chance.

        A random half of each stimulus's displays strays from the whole as far as the whole strays
        from the truth.
        """
        if self.per_stimulus == 1 and self.alternatives is None:
            return
        rng, half = np.random.default_rng(seed), max(1, self.per_stimulus // 2)
        for index in range(VARIANTS):
            samples = self.samples
            if self.alternatives is not None and not self.has_noise:
                other = self.alternatives[:, index % self.alternatives.shape[1]]
                samples = [own + (other - self.answers.decision_value)[:, None] for own in samples]
            yield self._evidence(samples, rng.permuted(self._by_stimulus, axis=1)[:, :half])

    @cached_property
    def _units(self) -> list[float]:
        return [self.model().unit(own) for own in self.samples]

    @property
    def _by_stimulus(self) -> np.ndarray:
        return np.arange(len(self.displays)).reshape(-1, self.per_stimulus)

    @cached_property
    def _asker(self) -> Asker:
        return Asker(self.observer, self.model(), self.displays)

    def _evidence(self, samples: list[np.ndarray], rows: np.ndarray) -> Evidence:
        """With these rows (stimuli, n) of the displays standing for the stimuli."""
        model, settings, units = self.model(), self.settings, self._units
        if self.is_fitted:
            return OnDemand(settings, self._asker, rows, units[0])
        pooled = (model.pooled(own[rows.ravel()], rows.shape[1]) for own in samples)
        return Tabulated(settings, [t / unit for t, unit in zip(pooled, units, strict=True)])


class _Block(NamedTuple):
    answers: Answers
    alternatives: np.ndarray | None
    repeats: np.ndarray
    samples: list[np.ndarray]


def record(
    observers: Sequence[Observer],
    displays: Trials,
    per_stimulus: int = 1,
    most_settings: int | None = None,
) -> list[Recording]:
    """Show the displays to the observers. Of their settings, the first is their own."""
    most_items = 1 if displays.values is None else displays.values.shape[2]
    tried = [count_settings(o, most_items)[:most_settings] for o in observers]
    noise: dict[int, bool] = {}

    def answer(i: int, block: Trials) -> _Block:
        observer = observers[i]
        answers = observer.respond(block)
        has_noise = noise.setdefault(i, observer.has_noise(answers))
        if has_noise and observer.task.asks_choice and tried[i] == [{}]:  # no need to ask again
            samples = [answers.probability[:, None]]
        else:
            variants = (observer.with_parameters(**setting) for setting in tried[i])
            samples = [
                response_model(observer, has_noise).samples(variant, block) for variant in variants
            ]
        return _Block(answers, observer.alternatives(block), observer.repeats(block), samples)

    size = min(observer.block_size for observer in observers)
    blocks = in_blocks(
        lambda block: [answer(i, block) for i in range(len(observers))], displays, size
    )
    recordings = []
    for i, own in enumerate(zip(*blocks, strict=True)):
        answers, alternatives, repeats, samples = zip(*own, strict=True)
        recordings.append(
            Recording(
                observers[i],
                displays,
                per_stimulus,
                Answers(*np.concatenate(answers, axis=1)),
                None if alternatives[0] is None else np.concatenate(alternatives),
                np.concatenate(repeats),
                noise[i],
                tried[i],
                [np.concatenate(parts) for parts in zip(*samples, strict=True)],
            )
        )
    return recordings
