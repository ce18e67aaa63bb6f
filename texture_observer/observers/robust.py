"""The two rival accounts of robust averaging that Ni & Stocker name."""

from abc import abstractmethod

import numpy as np
from scipy.special import expit, softmax

from ..design import Trials
from .base import Answers, StandardObserver
from .interpolation import histograms
from .parameter import Parameter, Simpler

GRID = 181
GAIN = Parameter(10, 0.1, 1000)


class LateNoiseObserver(StandardObserver):
    """Estimates the mean, in quarters of the feature's range, then adds logistic noise."""

    @abstractmethod
    def estimate(self, offsets: np.ndarray) -> np.ndarray: ...

    def has_noise(self, answers: Answers) -> bool:
        return True

    def respond(self, trials: Trials) -> Answers:
        decision = self.parameters["gain"] * self.estimate(self.offsets(trials))
        return Answers(decision, expit(decision))


class CompressiveObserver(LateNoiseObserver):
    """Li et al. (2017): averages sign(s)·|s|^exponent. An exponent below 1 is robust averaging."""

    name = "compressive"
    parameter_names = ("gain", "exponent")
    simpler = Simpler("plain averaging", "exponent", 1)

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        return {"gain": GAIN, "exponent": Parameter(0.5, 0.05, 4)}

    def estimate(self, offsets: np.ndarray) -> np.ndarray:
        s = offsets / self.feature.unit
        magnitude = np.minimum(self.parameters["exponent"] * np.log(abs(s) + 1e-300), 600)
        return np.nanmean(np.sign(s) * np.exp(magnitude), axis=1)


class RobustLossObserver(LateNoiseObserver):
    """After Teng, Li & Zhang (2021): the m that minimizes Σ −exp(−(s − m)² / 2·width²)."""

    name = "robust-loss"
    parameter_names = ("gain", "width")

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        span = self.feature.span
        return {"gain": GAIN, "width": Parameter(span / 12, span / 60, span)}

    def estimate(self, offsets: np.ndarray) -> np.ndarray:
        m = np.linspace(*self.categories.limits, GRID)
        width, distance = self.parameters["width"], abs(m - m[:, None])
        if self.feature.period:
            distance = np.minimum(distance, self.feature.period - distance)
        loss = -np.expm1(-0.5 * (distance / width) ** 2)
        # A soft minimum, since the true one jumps as the width changes. The factor keeps it one
        # grid step sharp at any width.
        weights = softmax(-((width / (m[1] - m[0])) ** 2) * (histograms(offsets, m) @ loss), axis=1)
        return weights @ m / self.feature.unit
