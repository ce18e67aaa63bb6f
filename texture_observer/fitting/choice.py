"""Choices: P = λ/2 + (1 − λ)·mean Φ(bias + z), over an observer's equally likely values of z.

For an observer without noise, z is its decision value over `noise`. For one with a probability p
of its own, z = Φ⁻¹(p). So each has a bias, a lapse rate and one source of noise.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from ..analysis.regression import normal_density, with_lapses
from ..design import Trials
from ..observers import Answers, Observer, Parameter
from .response_model import DRAWS, LAPSE_PRIOR, Prior, ResponseModel, Terms, lapse_parameter

BIAS = Parameter(0, -20, 20, "linear")
NOISE = Parameter(0.5, 1e-3, 100)
"""In units of the decision values' root mean square."""
LEAST_PROBABILITY = 1e-9


class ChoiceModel(ResponseModel):
    support = np.array([0.0, 1.0])

    def __init__(self, adds_noise: bool, lapse: float | None = None) -> None:
        self.adds_noise = adds_noise
        self.parameters = {
            "bias": BIAS,
            **({"noise": NOISE} if adds_noise else {}),
            "lapse": lapse_parameter(lapse),
        }
        self.priors = {"bias": Prior(0, 1), "lapse": LAPSE_PRIOR}
        # A shallow curve and a steep one with lapses can be separate maxima.
        self.starts = [{"noise": 0.15, "lapse": 0.2}]

    def samples(self, observer: Observer, displays: Trials) -> np.ndarray:
        return (
            super().samples(observer, displays)
            if self.adds_noise
            else observer.predict(displays)[:, None]
        )

    def pooled(self, samples: np.ndarray, per_stimulus: int) -> np.ndarray:
        if self.adds_noise:
            return super().pooled(samples, per_stimulus)
        probability = samples.reshape(-1, per_stimulus).mean(axis=1, keepdims=True)
        return ndtri(np.clip(probability, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))

    def unit(self, samples: np.ndarray) -> float:
        return (float(np.sqrt(np.mean(samples**2))) if self.adds_noise else 0) or 1.0

    def as_given(
        self, answers: Answers, samples: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return answers.probability

    def pick(self, outcomes: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return (rng.random(rows.shape) < outcomes[rows]).astype(float)

    def outcomes(
        self,
        evidence: np.ndarray,
        values: dict[str, float],
        rng: np.random.Generator,
        draws: int = DRAWS,
    ) -> np.ndarray:
        z = evidence / values["noise"] if self.adds_noise else evidence
        return with_lapses(ndtr(values["bias"] + z).mean(axis=-1), values["lapse"])

    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        bias, lapse = fitted[:, :1, None], fitted[:, -1:]
        gain = np.exp(-fitted[:, 1:2, None]) if self.adds_noise else np.ones_like(bias)
        sign, signal = 2 * responses - 1, gain * evidence
        z = sign[..., None] * (bias + signal)  # toward the response that was made
        agreement, density = ndtr(z).mean(axis=2), normal_density(z)
        likelihood = with_lapses(agreement, lapse)

        own = slopes.shape[1]
        jacobian = np.empty((len(z), own + len(self.parameters), z.shape[1]))
        jacobian[:, :own] = gain * np.einsum("fcs,fpcs->fpc", density, slopes)
        jacobian[:, own] = density.sum(axis=2)
        if self.adds_noise:
            jacobian[:, own + 1] = -np.einsum("fcs,fcs->fc", density, signal)
        jacobian[:, :-1] *= ((1 - lapse) / z.shape[2] * sign)[:, None]
        jacobian[:, -1] = 0.5 - agreement
        residual = 1 / likelihood
        return Terms(np.log(likelihood), jacobian, residual, residual / (1 - likelihood))
