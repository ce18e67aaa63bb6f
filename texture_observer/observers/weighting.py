"""Observers who take a weighted mean. Each is `true-mean` when its parameter is 0."""

from abc import abstractmethod

import numpy as np

from ..design import Trials
from .base import Answers, MeanObserver
from .parameter import Parameter, Simpler


class WeightingObserver(MeanObserver):
    """The base of weighted means, Σ w·s / Σ w. A subclass needs only `log_weights`.

    Parameters
    ----------
    design, **parameters
        As for `Observer`.

    Examples
    --------
    >>> class InlierObserver(tob.WeightingObserver):
    ...     def log_weights(self, values, trials):
    ...         return -abs(values) / 10
    >>> InlierObserver(tob.load_design("li2017")).predict(tob.Trials.from_values([[5, -40]]))
    array([1.])
    """

    @abstractmethod
    def log_weights(self, values: np.ndarray, trials: Trials) -> np.ndarray:
        """ln w, for values (trials, ensembles, items)."""

    def respond(self, trials: Trials) -> Answers:
        values = self.item_values(trials)
        logs = np.where(np.isnan(values), -np.inf, self.log_weights(values, trials))
        weights = np.exp(logs - logs.max(axis=2, keepdims=True))
        return Answers.by_sign(self.task.evidence(self.task.mean(values, weights), trials))


class AmplificationObserver(WeightingObserver):
    """Gives salient items more weight, after Kanaya, Hayashi & Whitney (2018).

    Parameters
    ----------
    design : Design
    salience : float, default 1
        A size s has the weight s^salience. For other features, the weight grows by a factor of
        e^salience over each quarter of the range. At 0 this is the true mean.

    Examples
    --------
    >>> observer = tob.AmplificationObserver(tob.load_design("cain2018"), salience=2)
    >>> observer.predict(tob.Trials.from_values([[20, 100]], [[70, 70]]))  # the left looks larger
    array([1.])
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
    """Leaky integration: later items count for more.

    Parameters
    ----------
    design : Design
        With a sequence.
    recency : float, default 0.2
        The i-th item in time has the weight exp(recency·i). Below 0, earlier items count for more.

    Examples
    --------
    >>> observer = tob.LeakyObserver(tob.load_design("orientation-sequence"), recency=0.5)
    >>> observer.predict(tob.Trials.from_values([[-10, 10], [10, -10]]))
    array([1., 0.])
    """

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
    """Gives items near fixation more weight, after Ji, Chen & Fu (2014).

    Parameters
    ----------
    design : Design
        With positions that differ in their distance from fixation.
    falloff : float, default 2
        An item's weight is exp(−falloff·e), where e is that distance over the panel's height.

    Examples
    --------
    >>> design = tob.load_design("size-probe")
    >>> observer = tob.FovealObserver(design, falloff=4)
    >>> observer.predict(tob.make_trials(design)[:5]).shape
    (5,)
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
