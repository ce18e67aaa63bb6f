"""How settings scatter about their center, in an adjustment."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import i0e, i1e

from ..design.feature import Feature


@dataclass(frozen=True)
class Scatter(ABC):
    """A family of distributions of errors on the feature's scale.

    `terms` pick one for each error, on their last axis. Fits interpolate them, so they must change
    smoothly with an observer's parameters.
    """

    feature: Feature

    @abstractmethod
    def log_density(self, errors: np.ndarray, terms: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def draw(self, rng: np.random.Generator, terms: np.ndarray, draws: int) -> np.ndarray:
        """Errors (trials, draws), from terms (trials, terms)."""


class Bell(Scatter):
    """Its one term is the log of its SD."""

    @abstractmethod
    def with_slopes(self, errors: np.ndarray, log_sd: np.ndarray) -> tuple[np.ndarray, ...]:
        """The log density, and its derivatives by the center and by the log of the SD."""

    def log_density(self, errors: np.ndarray, terms: np.ndarray) -> np.ndarray:
        return self.with_slopes(errors, terms[..., 0])[0]


class NormalBell(Bell):
    def with_slopes(self, errors: np.ndarray, log_sd: np.ndarray) -> tuple[np.ndarray, ...]:
        by_center = errors * np.exp(-2 * log_sd)
        squares = errors * by_center
        return -0.5 * squares - (log_sd + 0.5 * np.log(2 * np.pi)), by_center, squares - 1

    def draw(self, rng: np.random.Generator, terms: np.ndarray, draws: int) -> np.ndarray:
        return rng.normal(0, np.exp(terms), (len(terms), draws))


class VonMisesBell(Bell):
    """Its concentration is 1/SD², in radians, so that a narrow one is the Normal of that SD."""

    def with_slopes(self, errors: np.ndarray, log_sd: np.ndarray) -> tuple[np.ndarray, ...]:
        angles, kappa = self.radians * errors, self.kappa(log_sd)
        below_peak, scaled = kappa * (np.cos(angles) - 1), i0e(kappa)
        by_sd = -2 * below_peak - 2 * kappa * (1 - i1e(kappa) / scaled)
        return (
            below_peak - np.log(self.feature.span * scaled),
            (self.radians * kappa) * np.sin(angles),
            by_sd,
        )

    def draw(self, rng: np.random.Generator, terms: np.ndarray, draws: int) -> np.ndarray:
        return rng.vonmises(0, self.kappa(terms), (len(terms), draws)) / self.radians

    @property
    def radians(self) -> float:
        """In one unit of the feature."""
        return 2 * np.pi / self.feature.span

    def kappa(self, log_sd: np.ndarray) -> np.ndarray:
        return np.exp(-2 * log_sd) / self.radians**2


def bell(feature: Feature) -> Bell:
    return VonMisesBell(feature) if feature.period else NormalBell(feature)
