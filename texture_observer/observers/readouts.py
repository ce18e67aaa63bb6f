"""Readouts: how an image observer turns features into evidence, and learns to."""

from abc import ABC, abstractmethod

import numpy as np

from ..design import Trials
from ..features import Features
from ..tasks import Task
from .linear import Linear, train_ridge, train_svm


class CannotLearnError(Exception):
    """The message says what the training trials lack."""


class Readout(ABC):
    """Linear in the features. `readable` marks the entries that it may use."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def inputs(self, features: Features) -> np.ndarray:
        """(trials, inputs, regions, entries)."""

    @abstractmethod
    def learn(
        self, features: Features, rows: np.ndarray, readable: np.ndarray
    ) -> tuple[Linear, bool]:
        """From some of the trials. Also says whether it had to allow errors to converge."""

    @abstractmethod
    def evidence(self, outputs: np.ndarray, trials: Trials) -> np.ndarray:
        """(trials, …) from outputs (trials, inputs, …, outputs)."""

    def strata(self, features: Features) -> list[np.ndarray]:
        """The groups of trials within which a training set is resampled."""
        return [np.arange(len(features.labels))]

    def _usable(self, spread: np.ndarray, features: Features, readable: np.ndarray) -> np.ndarray:
        """Without the entries that are only round-off, which z-scoring would turn into signal."""
        usable = (spread > features.round_off) & readable
        if not usable.any():
            raise CannotLearnError("its statistics are the same in all the training displays")
        return usable


class Classifier(Readout):
    """Cain & Cain's SVM, on one display's features minus those of a like one, if there is one."""

    def inputs(self, features: Features) -> np.ndarray:
        first, *others = features.index.T
        return (features.statistics[first] - sum(features.statistics[own] for own in others))[
            :, None
        ]

    def learn(
        self, features: Features, rows: np.ndarray, readable: np.ndarray
    ) -> tuple[Linear, bool]:
        x, answers = self.inputs(features)[rows, 0].astype(float), np.sign(features.labels[rows, 0])
        is_difference = features.index.shape[1] == 2
        if not answers.all() or not (is_difference or np.ptp(answers)):
            raise CannotLearnError(
                "its training trials need levels on both sides of 0, and none at 0"
            )
        spread = np.sqrt(np.mean(x**2, axis=0)) if is_difference else x.std(axis=0)
        used, z_scored = (
            self._usable(spread, features, readable),
            self.task.design.texture.features == "z-scored",
        )
        svm, softened = train_svm(x[:, used], answers, z_scored, is_difference)
        return Linear.stack([svm.among(used)]), softened

    def evidence(self, outputs: np.ndarray, trials: Trials) -> np.ndarray:
        return outputs[:, 0, ..., 0]

    def strata(self, features: Features) -> list[np.ndarray]:
        return [np.flatnonzero(sign * features.labels[:, 0] > 0) for sign in (1, -1)]


class Estimator(Readout):
    """A ridge regression from z-scored features to the mean, and another to the probe's value.

    A set and a single item differ in so much besides that their difference says little of it.
    """

    def inputs(self, features: Features) -> np.ndarray:
        return features.statistics[features.index]

    def learn(
        self, features: Features, rows: np.ndarray, readable: np.ndarray
    ) -> tuple[Linear, bool]:
        each = []
        for views, labels in zip(features.index[rows].T, features.labels[rows].T, strict=True):
            if not np.ptp(labels) > 1e-9:
                raise CannotLearnError(
                    "it learns to estimate from means that vary, and these don't"
                )
            x = features.statistics[views].astype(float)
            used = self._usable(x.std(axis=0), features, readable)
            each.append(train_ridge(x[:, used], self.task.feature.encode(labels)).among(used))
        return Linear.stack(each), False

    def evidence(self, outputs: np.ndarray, trials: Trials) -> np.ndarray:
        mean, *probe = np.moveaxis(self.task.feature.decode(outputs), 1, 0)
        if probe:
            return self.task.feature.difference(mean, probe[0])
        return self.task.evidence(mean[:, None], trials)


def readout_for(task: Task) -> Readout:
    return Estimator(task) if task.estimates else Classifier(task)
