"""Adjustments: the response scatters about bias + gain·evidence, but for uniform lapses.

All is on the feature's scale, from the center of its range, and densities are for each unit of it.
"""

from abc import abstractmethod

import numpy as np

from ..design import Trials
from ..observers import Answers, NoisyObserver, Observer, Parameter
from ..observers.scatter import bell
from .response_model import DRAWS, LAPSE_PRIOR, Prior, ResponseModel, Terms, lapse_parameter

GAIN = Parameter(1, -1, 3, "linear")
AS_GIVEN = 50_000
"""The settings that show an observer as it is, so that their own chance hardly matters."""
SUPPORT = 128
STEP = 1e-6
"""For slopes by differences."""


class AdjustmentModel(ResponseModel):
    """Evidence keeps its scale, since the gain is a share of it."""

    def __init__(
        self, observer: Observer, lapse: float | None, noise: dict[str, Parameter]
    ) -> None:
        self.feature, span = observer.task.feature, observer.task.feature.span
        reach = span / 2 if self.feature.period else 2 * span
        bias = Parameter(0, -reach, reach, "linear")
        self.parameters = {"bias": bias, "gain": GAIN, **noise, "lapse": lapse_parameter(lapse)}
        self.priors = {"bias": Prior(0, span / 4), "gain": Prior(1, 1), "lapse": LAPSE_PRIOR}
        self.support = ((np.arange(SUPPORT) + 0.5) / SUPPORT - 0.5) * span
        # A wide scatter and a narrow one with many lapses can be separate maxima.
        self.starts = [{"gain": 0.5, "noise": span / 40, "lapse": 0.2}]

    @abstractmethod
    def attentive(
        self, evidence: np.ndarray, values: dict[str, float], rng: np.random.Generator, draws: int
    ) -> np.ndarray:
        """Responses (stimuli, draws) that are no lapses."""

    def unit(self, samples: np.ndarray) -> float:
        return 1.0

    def outcomes(
        self,
        evidence: np.ndarray,
        values: dict[str, float],
        rng: np.random.Generator,
        draws: int = DRAWS,
    ) -> np.ndarray:
        """Nobody can set a value beyond the range."""
        half, responses = self.feature.span / 2, self.attentive(evidence, values, rng, draws)
        lapsed = rng.random(responses.shape) < values["lapse"]
        responses[lapsed] = rng.uniform(-half, half, lapsed.sum())
        return self.feature.wrapped(responses).clip(-half, half)

    def pick(self, outcomes: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return outcomes[rows, rng.integers(outcomes.shape[1], size=rows.shape)]

    def _with_lapses(self, density: np.ndarray, jacobian: np.ndarray, lapse: np.ndarray) -> Terms:
        """From the density without lapses, and its slopes, which lack only the last row."""
        likelihood = (1 - lapse) * density + lapse / self.feature.span
        jacobian[:, :-1] *= (1 - lapse)[:, None]
        jacobian[:, -1] = 1 / self.feature.span - density
        residual = 1 / likelihood
        return Terms(np.log(likelihood), jacobian, residual, residual * residual)


class AddedScatterModel(AdjustmentModel):
    """For an observer without noise: a Normal or von Mises, whose SD is `noise`."""

    def __init__(self, observer: Observer, lapse: float | None = None) -> None:
        span = observer.task.feature.span
        super().__init__(observer, lapse, {"noise": Parameter(span / 10, span / 2000, span)})
        self.bell = bell(self.feature)

    def as_given(
        self, answers: Answers, samples: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return samples

    def attentive(
        self, evidence: np.ndarray, values: dict[str, float], rng: np.random.Generator, draws: int
    ) -> np.ndarray:
        picked = np.take_along_axis(
            evidence, rng.integers(evidence.shape[1], size=(len(evidence), draws)), 1
        )
        errors = self.bell.draw(rng, np.full((len(evidence), 1), np.log(values["noise"])), draws)
        return values["bias"] + values["gain"] * picked + errors

    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        bias, gain, log_sd = fitted.T[:3, :, None, None]
        logs, by_center, by_sd = self.bell.with_slopes(
            (responses[..., None] - bias) - gain * evidence, log_sd
        )
        densities = (
            np.exp(np.maximum(logs, -80)) / logs.shape[2]
        )  # exp is slow on what can't matter
        pull, own = densities * by_center, slopes.shape[1]
        jacobian = np.empty((len(fitted), own + 4, responses.shape[-1]))
        jacobian[:, :own] = gain * np.einsum("fcs,fpcs->fpc", pull, slopes)
        jacobian[:, own] = pull.sum(axis=2)
        jacobian[:, own + 1] = (pull * evidence).sum(axis=2)
        jacobian[:, own + 2] = (densities * by_sd).sum(axis=2)
        return self._with_lapses(densities.sum(axis=2), jacobian, fitted[:, -1:])


class OwnScatterModel(AdjustmentModel):
    """For an observer with noise of its own. Evidence is its center, then its scatter's terms."""

    def __init__(self, observer: NoisyObserver, lapse: float | None = None) -> None:
        super().__init__(observer, lapse, {})
        self.scatter = observer.scatter

    def samples(self, observer: Observer, displays: Trials) -> np.ndarray:
        assert isinstance(observer, NoisyObserver)
        return observer.settings_of(displays)

    def pooled(self, samples: np.ndarray, per_stimulus: int) -> np.ndarray:
        """It sees the items' values, which are the same in all the displays of a stimulus."""
        return samples[::per_stimulus]

    def as_given(
        self, answers: Answers, samples: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return self.attentive(
            samples, {"bias": 0, "gain": 1}, rng, max(DRAWS, AS_GIVEN // len(samples))
        )

    def attentive(
        self, evidence: np.ndarray, values: dict[str, float], rng: np.random.Generator, draws: int
    ) -> np.ndarray:
        errors = self.scatter.draw(rng, evidence[:, 1:], draws)
        return values["bias"] + values["gain"] * evidence[:, :1] + errors

    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        bias, gain, own = fitted[:, :1], fitted[:, 1:2], slopes.shape[1]

        def log_density(at: np.ndarray, shift: float = 0) -> np.ndarray:
            return self.scatter.log_density(
                responses - (bias + shift) - gain * at[..., 0], at[..., 1:]
            )

        logs, shift = log_density(evidence), STEP * self.feature.unit
        density = np.exp(np.maximum(logs, -80))
        jacobian = np.empty((len(fitted), own + 3, responses.shape[-1]))
        for i in range(own):
            jacobian[:, i] = density * (log_density(evidence + STEP * slopes[:, i]) - logs) / STEP
        jacobian[:, own] = density * (log_density(evidence, shift) - logs) / shift
        jacobian[:, own + 1] = jacobian[:, own] * evidence[..., 0]
        return self._with_lapses(density, jacobian, fitted[:, -1:])
