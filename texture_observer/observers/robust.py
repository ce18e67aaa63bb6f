"""The two rival accounts of robust averaging that Ni & Stocker name."""

from abc import abstractmethod

import numpy as np
from scipy.special import expit, softmax

from ..design import Trials
from .base import Answers, MeanObserver, Observer, StandardObserver
from .interpolation import histograms
from .parameter import Parameter, Simpler

GRID = 181
GAIN = Parameter(10, 0.1, 1000)


class LateNoiseObserver(Observer):
    """Estimates the evidence, and then adds logistic noise to a choice."""

    @abstractmethod
    def estimate(self, trials: Trials) -> np.ndarray:
        """In the feature's unit: quarters of its range."""

    def has_noise(self, answers: Answers) -> bool:
        return bool(self.late_noise)

    @property
    def late_noise(self) -> dict[str, Parameter]:
        """An adjustment's own scatter takes its place."""
        return {"gain": GAIN} if self.task.asks_choice else {}

    def respond(self, trials: Trials) -> Answers:
        if not self.late_noise:
            return Answers.by_sign(self.estimate(trials) * self.task.feature.unit)
        decision = self.parameters["gain"] * self.estimate(trials)
        return Answers(decision, expit(decision))


class CompressiveObserver(LateNoiseObserver, StandardObserver):
    """Averages sign(s)·|s|^exponent, where s is each item ⊖ the standard (Li et al., 2017).

    Parameters
    ----------
    design : Design
        With a boundary or a probe.
    exponent : float
        Below 1, outliers count for less. At 1 this is plain averaging.
    gain : float
        The slope of the logistic function from the estimate to a choice.

    Examples
    --------
    >>> observer = tob.CompressiveObserver(tob.load_design("li2017"), exponent=0.5)
    >>> observer.predict(tob.Trials.from_values([[10, 10, 10, -40]])) > 0.5  # the mean is below 0
    array([ True])
    """

    name = "compressive"
    parameter_names = ("gain", "exponent")
    simpler = Simpler("plain averaging", "exponent", 1)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return self.late_noise | {"exponent": Parameter(0.5, 0.05, 4)}

    def estimate(self, trials: Trials) -> np.ndarray:
        s = self.offsets(trials) / self.feature.unit
        magnitude = np.minimum(self.parameters["exponent"] * np.log(abs(s) + 1e-300), 600)
        return np.nanmean(np.sign(s) * np.exp(magnitude), axis=1)


class RobustLossObserver(LateNoiseObserver, MeanObserver):
    """Takes the m that minimizes Σ −exp(−(s ⊖ m)² / 2·width²), after Teng, Li & Zhang (2021).

    Parameters
    ----------
    design : Design
    width : float
        On the feature's scale. Items much farther than this from the rest count for nothing.
    gain : float
        The slope of the logistic function from the estimate to a choice.

    Examples
    --------
    >>> observer = tob.RobustLossObserver(tob.load_design("li2017"), width=10)
    >>> observer.predict(tob.Trials.from_values([[10, 10, 10, -40]])) > 0.5
    array([ True])
    """

    name = "robust-loss"
    parameter_names = ("gain", "width")

    def check_applies(self) -> None:
        super().check_applies()
        self.require_range()

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        span = self.task.feature.span
        return self.late_noise | {"width": Parameter(span / 12, span / 60, span)}

    def estimate(self, trials: Trials) -> np.ndarray:
        width = self.parameters["width"]
        return self._kept.get(trials, width, lambda: self._least_loss(trials, width))

    def _least_loss(self, trials: Trials, width: float) -> np.ndarray:
        feature, values = self.task.feature, self.item_values(trials)
        origins, m = self.task.origins(values), np.linspace(-0.5, 0.5, GRID) * feature.span
        items = feature.difference(values, origins[..., None]).reshape(origins.size, -1)
        loss = -np.expm1(-0.5 * (feature.wrapped(m - m[:, None]) / width) ** 2)
        # A soft minimum, since the true one jumps as the width changes. The factor keeps it one
        # grid step sharp at any width.
        weights = softmax(-((width / (m[1] - m[0])) ** 2) * (histograms(items, m) @ loss), axis=1)
        summaries = feature.moved(origins, (weights @ m).reshape(origins.shape))
        return self.task.evidence(summaries, trials) / feature.unit
