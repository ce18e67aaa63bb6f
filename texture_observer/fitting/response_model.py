"""The protocol of response models: how likely a response is, given an observer's evidence."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..observers import Parameter


class Prior(NamedTuple):
    """A Normal, on the scale where its parameter is fitted."""

    mean: float
    sd: float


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

    @abstractmethod
    def expected(self, evidence: np.ndarray, values: dict[str, float]) -> np.ndarray:
        """The mean response to each stimulus, from its evidence (stimuli, samples)."""

    @abstractmethod
    def terms(
        self, evidence: np.ndarray, slopes: np.ndarray, fitted: np.ndarray, responses: np.ndarray
    ) -> Terms:
        """For evidence (fits, cells, samples), its slopes (fits, parameters, cells, samples), the
        model's parameters on their fitted scales (fits, parameters), and each cell's response."""

    def scores(
        self, evidence: np.ndarray, values: dict[str, float], responses: np.ndarray
    ) -> np.ndarray:
        """The log-likelihood of each response, from its evidence (responses, samples)."""
        fitted = np.array([[own.to_fitted(values[name]) for name, own in self.parameters.items()]])
        no_slopes = np.empty((1, 0, *evidence.shape))
        return self.terms(evidence[None], no_slopes, fitted, responses).log_likelihood[0]
