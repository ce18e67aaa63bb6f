"""Choices: P = λ/2 + (1 − λ)·mean Φ(bias + z), over an observer's equally likely values of z.

For an observer without noise, z is its decision value over `noise`. For one with a probability p
of its own, z = Φ⁻¹(p). So each has a bias, a lapse rate and one source of noise.
"""

import numpy as np
from scipy.special import ndtr

from ..analysis.regression import normal_density, with_lapses
from ..observers import Parameter
from .response_model import Prior, ResponseModel, Terms

BIAS = Parameter(0, -20, 20, "linear")
NOISE = Parameter(0.5, 1e-3, 100)
"""In units of the decision values' root mean square."""
LAPSE = Parameter(0.02, 0.001, 0.5, "fraction")


class ChoiceModel(ResponseModel):
    def __init__(self, adds_noise: bool, lapse: float | None = None) -> None:
        """A `lapse` fixes the rate, though never at 0: one slip would then rule out an observer."""
        fixed = max(lapse or 0, LAPSE.low)
        rate = LAPSE if lapse is None else Parameter(fixed, fixed, fixed, "fraction")
        self.adds_noise = adds_noise
        self.parameters = {"bias": BIAS, **({"noise": NOISE} if adds_noise else {}), "lapse": rate}
        self.priors = {"bias": Prior(0, 1), "lapse": Prior(LAPSE.default, 0.1)}
        # A shallow curve and a steep one with lapses can be separate maxima.
        self.starts = [{"noise": 0.15, "lapse": 0.2}]

    def expected(self, evidence: np.ndarray, values: dict[str, float]) -> np.ndarray:
        z = evidence / values["noise"] if self.adds_noise else evidence
        return with_lapses(ndtr(values["bias"] + z).mean(axis=-1), values["lapse"])

    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        bias, lapse = fitted[:, :1, None], fitted[:, -1:]
        gain = np.exp(-fitted[:, 1:2, None]) if self.adds_noise else np.ones_like(bias)
        sign, signal = 2 * responses - 1, gain * evidence
        z = sign[:, None] * (bias + signal)  # toward the response that was made
        agreement, density = ndtr(z).mean(axis=2), normal_density(z)
        likelihood = with_lapses(agreement, lapse)

        own = slopes.shape[1]
        jacobian = np.empty((len(z), own + len(self.parameters), len(sign)))
        jacobian[:, :own] = gain * np.einsum("fcs,fpcs->fpc", density, slopes)
        jacobian[:, own] = density.sum(axis=2)
        if self.adds_noise:
            jacobian[:, own + 1] = -np.einsum("fcs,fcs->fc", density, signal)
        jacobian[:, :-1] *= ((1 - lapse) / z.shape[2] * sign)[:, None]
        jacobian[:, -1] = 0.5 - agreement
        residual = 1 / likelihood
        return Terms(np.log(likelihood), jacobian, residual, residual / (1 - likelihood))
