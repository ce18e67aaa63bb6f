"""Observers who take a weighted mean. Each is `true-mean` when its parameter is 0."""

from abc import abstractmethod

import numpy as np

from ..design import Trials
from .base import Answers, MeanObserver
from .parameter import Parameter, Simpler


class WeightingObserver(MeanObserver):
    """Σ w·s / Σ w."""

    @abstractmethod
    def log_weights(self, values: np.ndarray, trials: Trials) -> np.ndarray:
        """ln w, for values (trials, ensembles, items)."""

    def respond(self, trials: Trials) -> Answers:
        values = self.item_values(trials)
        logs = np.where(np.isnan(values), -np.inf, self.log_weights(values, trials))
        weights = np.exp(logs - logs.max(axis=2, keepdims=True))
        return Answers.by_sign(self.task.evidence(self.task.mean(values, weights), trials))


class AmplificationObserver(WeightingObserver):
    """After Kanaya, Hayashi & Whitney (2018): w = s^salience for sizes.

    For other features, w grows by a factor of e^salience over each quarter of the range.
    """

    name = "amplification"
    parameter_names = ("salience",)
    simpler = Simpler("true-mean", "salience", 0)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"salience": Parameter(1, -16, 16, "linear")}

    def log_weights(self, values: np.ndarray, trials: Trials) -> np.ndarray:
        feature = self.task.feature
        above = feature.difference(values, self.task.origins(values)[..., None])
        return self.parameters["salience"] * above / feature.unit


class LeakyObserver(WeightingObserver):
    """Leaky integration: w = exp(recency·i), for the i-th item in time."""

    name = "leaky"
    parameter_names = ("recency",)
    simpler = Simpler("true-mean", "recency", 0)

    def check_applies(self) -> None:
        super().check_applies()
        if not self.task.in_sequence:
            raise self.refuse("it weights items by their order in time, and these come together")

    def check_seen(self, trials: Trials) -> None:
        if trials.values is None:
            raise self.refuse("it needs the items in the order shown, which the files don't give")

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        """The range lets either end of even a short sequence count for nothing."""
        longest = max(self.design.task_settings.counts)
        reach = max(3, 8 / max(longest - 1, 1))
        return {"recency": Parameter(0.2, -reach, reach, "linear")}

    def log_weights(self, values: np.ndarray, trials: Trials) -> np.ndarray:
        return self.parameters["recency"] * np.arange(values.shape[2])


class FovealObserver(WeightingObserver):
    """After Ji, Chen & Fu (2014): w = exp(−falloff·e).

    e is an item's distance from fixation, over the panel's height.
    """

    name = "foveal"
    parameter_names = ("falloff",)
    simpler = Simpler("true-mean", "falloff", 0)

    def check_applies(self) -> None:
        super().check_applies()
        if (layout := self.design.layout) is None:
            raise self.refuse("it weights items by their place, and the design has no [layout]")
        places, jitter = layout.places(self.design.task_settings.counts, self.design.display.size)
        if len(places) and not jitter and np.ptp(self.task.eccentricities(*places.T)) < 1e-4:
            raise self.refuse("all its items are equally far from fixation")

    def check_seen(self, trials: Trials) -> None:
        if trials.x is None:
            raise self.refuse("it needs the items' positions, which the files don't give")

    def uses(self, key: str) -> bool:
        placing = key.partition(".")[0] == "layout" or key in ("display.width", "display.height")
        return placing or super().uses(key)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"falloff": Parameter(2, -24, 24, "linear")}

    def log_weights(self, values: np.ndarray, trials: Trials) -> np.ndarray:
        self.check_seen(trials)
        assert trials.x is not None and trials.y is not None
        return -self.parameters["falloff"] * self.task.eccentricities(trials.x, trials.y)
