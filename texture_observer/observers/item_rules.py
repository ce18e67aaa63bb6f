"""Observers that reduce each ensemble to one number."""

from abc import abstractmethod
from functools import lru_cache

import numpy as np

from ..design import Trials
from .base import Answers, MeanObserver, Observer
from .parameter import Parameter, Simpler

SUBSETS = 2048
ITEMS_USED = Parameter(4, 1, 64, "count")


class SummaryObserver(Observer):
    """The base of observers that take one number from each ensemble, and so work in every task.

    A subclass needs only `summary`.

    Parameters
    ----------
    design, **parameters
        As for `Observer`.

    Examples
    --------
    >>> class MedianObserver(tob.SummaryObserver):
    ...     def summary(self, values):
    ...         return np.nanmedian(values, axis=-1)
    >>> MedianObserver(tob.load_design("li2017")).predict(tob.Trials.from_values([[5, 5, -40]]))
    array([1.])
    """

    sees_only_values = True

    @abstractmethod
    def summary(self, values: np.ndarray) -> np.ndarray:
        """One number from the last axis, which is padded with NaN."""

    def respond(self, trials: Trials) -> Answers:
        return Answers.by_sign(self.task.evidence(self.summary(self.item_values(trials)), trials))


class TrueMeanObserver(SummaryObserver, MeanObserver):
    """Knows the mean exactly. It is the baseline that other observers must beat.

    Parameters
    ----------
    design : Design

    Examples
    --------
    >>> observer = tob.TrueMeanObserver(tob.load_design("li2017"))
    >>> observer.respond(tob.Trials.from_values([[10, -4]])).decision_value
    array([3.])
    """

    name = "true-mean"

    def summary(self, values: np.ndarray) -> np.ndarray:
        return self.task.mean(values)


class SizeObserver(SummaryObserver):
    def check_applies(self) -> None:
        if self.task.quantity != "size":
            raise self.refuse("it judges the sizes of items")
        super().check_applies()


class TotalAreaObserver(SizeObserver):
    """Chooses the side whose items cover more, taking outlines as filled.

    Parameters
    ----------
    design : Design
        That compares two sets of sizes.

    Examples
    --------
    >>> observer = tob.TotalAreaObserver(tob.load_design("cain2018"))
    >>> observer.predict(tob.Trials.from_values([[50] * 12], [[60] * 6]))
    array([1.])
    """

    name = "total-area"

    def check_applies(self) -> None:
        super().check_applies()
        if self.task.ensembles == 1:
            raise self.refuse("a set's total area can only be compared with another set's")

    def summary(self, sizes: np.ndarray) -> np.ndarray:
        return np.nansum(sizes**2, axis=-1)


class CountBiasObserver(SizeObserver, MeanObserver):
    """The mean times n^count_weight. It is no theory, but what a theory of the shift must beat.

    Parameters
    ----------
    design : Design
        Of sizes.
    count_weight : float, default 0.5
        Which is also its shift.

    Examples
    --------
    >>> observer = tob.CountBiasObserver(tob.load_design("cain2018"), count_weight=0.3)
    >>> observer.respond(tob.Trials.from_values([[50] * 12], [[50] * 6])).decision_value
    array([0.3])
    """

    name = "count-bias"
    parameter_names = ("count_weight",)
    simpler = Simpler("true-mean", "count_weight", 0)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"count_weight": Parameter(0.5, -3, 3, "linear")}

    def summary(self, sizes: np.ndarray) -> np.ndarray:
        return self.task.mean(sizes) * np.isfinite(sizes).sum(axis=-1) ** float(
            self.parameters["count_weight"]
        )


class LargestItemsObserver(SizeObserver):
    """Averages the largest items.

    Parameters
    ----------
    design : Design
        Of sizes.
    k : int, default 4
        How many. If there are fewer, it takes all.

    Examples
    --------
    >>> observer = tob.LargestItemsObserver(tob.load_design("cain2018"), k=1)
    >>> observer.predict(tob.Trials.from_values([[20, 100]], [[70, 70]]))
    array([1.])
    """

    name = "largest-items"
    parameter_names = ("k",)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"k": ITEMS_USED}

    def summary(self, sizes: np.ndarray) -> np.ndarray:
        return -np.nanmean(np.sort(-sizes, axis=-1)[..., : int(self.parameters["k"])], axis=-1)


class SubsampleObserver(Observer):
    """Averages a few items that are picked at random.

    Parameters
    ----------
    design : Design
    k : int, default 4
        How many. If there are fewer, it takes all.

    Examples
    --------
    >>> observer = tob.SubsampleObserver(tob.load_design("li2017"), k=1)
    >>> observer.predict(tob.Trials.from_values([[10, 10, 10, 10, -40]])).round(1)
    array([0.8])
    """

    name = "subsample"
    parameter_names = ("k",)
    sees_only_values = True

    def check_applies(self) -> None:
        if self.task.judged is None:
            raise self.refuse("the design doesn't state the boundary of the item values")

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"k": ITEMS_USED}

    def has_noise(self, answers: Answers) -> bool:
        """With all the items it has none, so it gets decision noise as `true-mean` does."""
        return False

    def respond(self, trials: Trials) -> Answers:
        blocks = (trials[start : start + 512] for start in range(0, len(trials), 512))
        means = [np.mean(Answers.by_sign(self.decision_samples(block)), axis=2) for block in blocks]
        return Answers(*np.hstack(means))

    def decision_samples(self, trials: Trials) -> np.ndarray:
        sizes = np.sort(self.item_values(trials), axis=2)
        counts, means = np.isfinite(sizes).sum(axis=2), np.empty((*sizes.shape[:2], SUBSETS))
        for count in np.unique(counts):
            averaging = _averaging(count, int(min(self.parameters["k"], count)), self.design.seed)
            means[counts == count] = sizes[counts == count, :count] @ averaging
        # Each pair of subsets is also used with the sides exchanged, so neither side is favored.
        means[:, 1:] = np.roll(means[:, 1:], SUBSETS // 2, axis=2)
        return self.task.evidence(means, trials)


@lru_cache(maxsize=64)
def _averaging(count: int, k: int, seed: int) -> np.ndarray:
    """(items, subsets): random subsets of k, in which every item occurs about equally often.

    Each is followed by its mirror image in rank, so that chance can't favor large or small items.
    """
    rng = np.random.default_rng([seed, count])
    orders = np.array([rng.permutation(count) for _ in range(-(-SUBSETS // (2 * count)))])
    rotations = (orders[:, None] + np.arange(count)[:, None]).reshape(-1, count) % count
    chosen = rng.permutation(rotations[: SUBSETS // 2]) < k
    return np.stack([chosen, chosen[:, ::-1]], axis=1).reshape(SUBSETS, count).T / k
