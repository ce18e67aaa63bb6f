"""The protocol of response models: how likely a response is, given an observer's evidence."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..analysis.groupings import equal_shares
from ..design import Trials
from ..observers import Answers, Observer, Parameter

QUANTILES = 32
DRAWS = 8
"""The settings that are simulated for each trial, to be analyzed as people's are."""
LAPSE = Parameter(0.02, 0.001, 0.5, "fraction")


class Prior(NamedTuple):
    """A Normal, on the scale where its parameter is fitted."""

    mean: float
    sd: float


LAPSE_PRIOR = Prior(LAPSE.default, 0.1)


class Terms(NamedTuple):
    """For each fit and cell: the log-likelihood, and what its derivatives are made of.

    Its gradient is jacobian × residual, and its information jacobian × precision × jacobianᵀ.
    """

    log_likelihood: np.ndarray
    jacobian: np.ndarray
    """(fits, parameters, cells): by the observer's parameters, and then by the model's own."""
    residual: np.ndarray
    precision: np.ndarray


class ResponseModel(ABC):
    """Holds the nuisance parameters, which are the same for all the observers in a ranking."""

    parameters: dict[str, Parameter]
    priors: dict[str, Prior]
    """Used only within folds, to keep a few dozen training trials from giving certainties."""
    starts: list[dict[str, float]]
    """Values to start a fit from, besides the defaults."""
    support: np.ndarray
    """Coded responses that stand for all there can be."""

    def samples(self, observer: Observer, displays: Trials) -> np.ndarray:
        """What it needs of an observer's answers: by default, equally likely decision values."""
        return quantiles(observer.decision_samples(displays))

    def pooled(self, samples: np.ndarray, per_stimulus: int) -> np.ndarray:
        """The evidence of stimuli, from the samples of displays, of which each has a run."""
        return quantiles(samples.reshape(len(samples) // per_stimulus, -1))

    @abstractmethod
    def unit(self, samples: np.ndarray) -> float:
        """What evidence is divided by."""

    @abstractmethod
    def as_given(
        self, answers: Answers, samples: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """What analyses take of an observer as it is, with nothing fitted and no noise added."""

    @abstractmethod
    def outcomes(
        self,
        evidence: np.ndarray,
        values: dict[str, float],
        rng: np.random.Generator,
        draws: int = DRAWS,
    ) -> np.ndarray:
        """The same with these parameters: a probability for each stimulus, or so many settings."""

    @abstractmethod
    def pick(self, outcomes: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One coded response to each of these stimuli."""

    def simulate(
        self, evidence: np.ndarray, values: dict[str, float], rng: np.random.Generator
    ) -> np.ndarray:
        return self.pick(self.outcomes(evidence, values, rng, 1), np.arange(len(evidence)), rng)

    @abstractmethod
    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        """For evidence (fits, cells, samples), its slopes (fits, parameters, cells, samples), the
        model's parameters on their fitted scales (fits, parameters), and each cell's response,
        which may also differ from fit to fit."""

    def scores(
        self, evidence: np.ndarray, values: dict[str, float], responses: np.ndarray
    ) -> np.ndarray:
        """The log-likelihood of each response, from its evidence (responses, samples)."""
        fitted = np.array([[own.to_fitted(values[name]) for name, own in self.parameters.items()]])
        no_slopes = np.empty((1, 0, *evidence.shape))
        return self.terms(evidence[None], no_slopes, fitted, responses).log_likelihood[0]

    def scores_of_all(self, evidence: np.ndarray, values: dict[str, float]) -> np.ndarray:
        """(stimuli, responses): the log-likelihood of each of `support`."""
        each, responses = (
            evidence.repeat(len(self.support), axis=0),
            np.tile(self.support, len(evidence)),
        )
        return self.scores(each, values, responses).reshape(len(evidence), -1)


def lapse_parameter(lapse: float | None) -> Parameter:
    """A `lapse` fixes the rate, though never at 0: one slip would then rule out an observer."""
    fixed = max(lapse or 0, LAPSE.low)
    return LAPSE if lapse is None else Parameter(fixed, fixed, fixed, "fraction")


def quantiles(samples: np.ndarray) -> np.ndarray:
    """Each row's equally likely values, reduced to the means of at most 32 equal shares."""
    count = samples.shape[1]
    return samples if count <= QUANTILES else np.sort(samples) @ equal_shares(count, QUANTILES)
