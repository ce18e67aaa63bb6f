"""Observers that compute one summary of each ensemble's items, and compare the two as a log ratio."""

from abc import abstractmethod

import numpy as np

from ..design import Trials
from ..design.items import Picture
from .base import Answers, Observer, Parameter

SUBSETS_DRAWN = 256


def log_ratio(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.log2(np.maximum(left, 1e-12) / np.maximum(right, 1e-12))


class TrueMeanObserver(Observer):
    """Knows the mean exactly."""

    name = "true-mean"

    def check_applies(self) -> None:
        if self.design.comparison and self.design.comparison.judge == "sd":
            raise self.refuse("the two means are equal, and the task is to judge the SD")
        if not self.design.two_sided and self.design.ensemble is None:
            raise self.refuse("the design doesn't state the boundary of the item values")

    def respond(self, trials: Trials) -> Answers:
        values = self.item_values(trials)
        if self.design.ensemble:
            return Answers.by_sign(np.nanmean(self.design.ensemble.offsets(values[:, 0]), axis=1))
        return Answers.by_sign(log_ratio(*np.nanmean(values, axis=2).T))


class SizeObserver(Observer):
    def check_applies(self) -> None:
        if not self.design.two_sided or isinstance(self.design.items, Picture):
            raise self.refuse("it compares the item sizes of two ensembles")

    @abstractmethod
    def summary(self, sizes: np.ndarray) -> np.ndarray:
        """One number from the last axis."""

    def respond(self, trials: Trials) -> Answers:
        return Answers.by_sign(log_ratio(*self.summary(self.item_values(trials)).T))


class TotalAreaObserver(SizeObserver):
    """Chooses the side whose items cover more, taking outlines as filled."""

    name = "total-area"

    def summary(self, sizes: np.ndarray) -> np.ndarray:
        return np.nansum(sizes**2, axis=-1)


class LargestItemsObserver(SizeObserver):
    """Averages the k largest items, or all if there are fewer."""

    name = "largest-items"
    parameter_names = ("k",)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"k": Parameter(4, 1, 64, "count")}

    def summary(self, sizes: np.ndarray) -> np.ndarray:
        return -np.nanmean(np.sort(-sizes, axis=-1)[..., : int(self.parameters["k"])], axis=-1)


class SubsampleObserver(LargestItemsObserver):
    """Averages k items picked at random, or all if there are fewer."""

    name = "subsample"

    def respond(self, trials: Trials) -> Answers:
        decision, probability = Answers.by_sign(self.decision_samples(trials))
        return Answers(decision.mean(axis=1), probability.mean(axis=1))

    def decision_samples(self, trials: Trials) -> np.ndarray:
        sizes = np.sort(self.item_values(trials), axis=2)
        counts, means = np.isfinite(sizes).sum(axis=2), np.empty((len(sizes), 2, 2 * SUBSETS_DRAWN))
        for count in np.unique(counts):
            means[counts == count] = sizes[counts == count, :count] @ self._averaging(count)
        # Each pair of subsets is also used with the sides exchanged, so neither side is favored.
        return log_ratio(means[:, 0], np.roll(means[:, 1], SUBSETS_DRAWN, axis=1))

    def _averaging(self, count: int) -> np.ndarray:
        """(items, subsets): seeded random subsets, in which every item occurs about equally often."""
        rng, k = np.random.default_rng([self.design.seed, count]), min(self.parameters["k"], count)
        orders = np.array([rng.permutation(count) for _ in range(-(-2 * SUBSETS_DRAWN // count))])
        rotations = (orders[:, None] + np.arange(count)[:, None]).reshape(-1, count) % count
        return (rng.permutation(rotations[: 2 * SUBSETS_DRAWN]) < k).T / k
