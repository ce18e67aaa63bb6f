"""Observers by name, and several of them answering the same trials."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ..design import Design, Trials
from ..errors import InputError, unknown
from ..features import Extractor
from ..progress import track
from .base import Answers, Observer
from .efficient import EfficientObserver, StandardBayesObserver
from .item_rules import LargestItemsObserver, SubsampleObserver, TotalAreaObserver, TrueMeanObserver
from .robust import CompressiveObserver, RobustLossObserver
from .texture import TextureObserver

R = TypeVar("R")

OBSERVERS: dict[str, type[Observer]] = {
    "texture-full": TextureObserver,
    "texture-cov": TextureObserver,
    "texture-lum": TextureObserver,
    "texture-plenoptic": TextureObserver,
    "total-area": TotalAreaObserver,
    "true-mean": TrueMeanObserver,
    "subsample": SubsampleObserver,
    "largest-items": LargestItemsObserver,
    "efficient": EfficientObserver,
    "standard-bayes": StandardBayesObserver,
    "compressive": CompressiveObserver,
    "robust-loss": RobustLossObserver,
}
BLOCK = 1024
"""Trials answered at a time, which bounds the memory that features take."""


def observer_names(design: Design, names: Sequence[str] | None = None) -> list[str]:
    """The names given, else the design's, else those of the paper that the design follows."""
    ni = ["efficient", "standard-bayes", "compressive", "robust-loss"]
    cain = ["texture-full", "texture-cov", "texture-lum"]
    names = [names] if isinstance(names, str) else names
    chosen = list(dict.fromkeys(names or design.observers or (ni if design.ensemble else cain)))
    for name in chosen:
        if name not in OBSERVERS:
            raise InputError(unknown("observer", name, OBSERVERS))
    return chosen


def make_observers(
    design: Design, names: Sequence[str] | None = None, extractor: Extractor | None = None
) -> list[Observer]:
    """The named observers, else the design's. The texture observers share one extractor."""
    known = sorted({name for kind in OBSERVERS.values() for name in kind.parameter_names})
    for name in design.parameters.keys() - set(known):
        raise InputError(f"{design.name}: parameters: {unknown('key', name, known)}")
    extractor = extractor or Extractor(design)
    observers: list[Observer] = []
    for name in observer_names(design, names):
        if OBSERVERS[name] is TextureObserver:
            observers.append(TextureObserver(design, name.removeprefix("texture-"), extractor))
        else:
            observers.append(OBSERVERS[name](design))
    return observers


def train(observers: Sequence[Observer]) -> None:
    """Fit those that learn, all on the same training trials."""
    learners = [observer for observer in observers if observer.needs_training]
    if learners:
        training = learners[0].task.training_trials()
        for observer in learners:
            observer.fit(training)


def answer(observers: Sequence[Observer], trials: Trials) -> list[Answers]:
    """Each observer's answers."""
    parts = in_blocks(lambda block: [observer.respond(block) for observer in observers], trials)
    return [Answers(*np.concatenate(own, axis=1)) for own in zip(*parts, strict=True)]


def in_blocks(work: Callable[[Trials], R], trials: Trials) -> list[R]:
    """Do `work` on a block of trials at a time. Observers share the statistics of each block."""
    starts = range(0, len(trials), BLOCK)
    return list(track((work(trials[s : s + BLOCK]) for s in starts), "Answering", len(starts)))
