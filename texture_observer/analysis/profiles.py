"""Weighting profiles: how much each sort of item counts toward the response, by a regression."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import expit

from ..design.feature import Feature
from ..errors import InputError, unknown
from .likelihood import information, is_noiseless
from .protocol import Outcomes
from .regression import regress, regression_model

LINKS = ("logistic", "probit")
TRIALS_PER_WEIGHT = 5
TRIALS_PER_SIZE = 20
MAX_WEIGHTS = 128
COLLINEAR = 1e12


class Profile(NamedTuple):
    """Weights per unit of the feature, NaN where the trials don't determine them."""

    weights: np.ndarray
    covariance: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        return np.sqrt(abs(np.diag(self.covariance)))

    @property
    def relative(self) -> np.ndarray:
        """Scaled to a mean of 1, if their mean is above 0."""
        known = self.weights[np.isfinite(self.weights)]
        return self.weights / known.mean() if known.sum() > 0 else np.nan * self.weights

    def per(self, unit: float) -> "Profile":
        """For predictors that were divided by this."""
        return Profile(self.weights / unit, self.covariance / unit**2)

    def contrast(self, sides: np.ndarray, relative: bool) -> tuple[float, float]:
        """The mean weight on side 1 minus that on side −1, and its standard error."""
        known = np.isfinite(self.relative if relative else self.weights)
        weights, above, below = self.weights[known], sides[known] > 0, sides[known] < 0
        if not (above.any() and below.any()):
            return np.nan, np.nan
        gradient = above / above.sum() - below / below.sum()
        value = gradient @ weights
        if relative:  # the delta method, for a ratio to the mean weight
            value /= weights.mean()
            gradient = (gradient - value / len(weights)) / weights.mean()
        return value, np.sqrt(abs(gradient @ self.covariance[known][:, known] @ gradient))


class Regression(ABC):
    """Of one kind of response on predictors (weights, trials)."""

    has_accuracy: ClassVar[bool] = False

    @abstractmethod
    def targets(self, level: np.ndarray, outcomes: Outcomes) -> np.ndarray:
        """What is regressed: a number for each trial, or NaN to leave the trial out."""

    @abstractmethod
    def fit(self, predictors: np.ndarray, targets: np.ndarray) -> Profile | None:
        """None if the coefficients have no best value."""

    @abstractmethod
    def plain(self, predictors: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The targets that are expected from these predictors, with lapses."""

    def adds_noise(self, outcomes: Outcomes) -> bool:
        return False

    def profile(
        self, predictors: np.ndarray, targets: np.ndarray, sizes: np.ndarray, mean: np.ndarray
    ) -> Profile:
        """For predictors (trials, weights) of about 1, beside the terms of each set size."""
        count = predictors.shape[1]
        profile = Profile(np.full(count, np.nan), np.full((count, count), np.nan))
        used = np.count_nonzero(predictors, axis=0) >= TRIALS_PER_WEIGHT
        if len(targets) < TRIALS_PER_WEIGHT * count or count > MAX_WEIGHTS or not used.any():
            return profile
        if fit := self.fit(np.c_[predictors[:, used], set_size_terms(sizes, mean)].T, targets):
            own = slice(used.sum())
            profile.weights[used] = fit.weights[own]
            profile.covariance[np.ix_(used, used)] = fit.covariance[own, own]
        return profile


@dataclass(frozen=True)
class ChoiceRegression(Regression):
    has_accuracy = True
    link: str = "logistic"

    def __post_init__(self) -> None:
        check_link(self.link)

    def adds_noise(self, outcomes: Outcomes) -> bool:
        """Choices without noise have no finite weights, so an observer's get some."""
        return (
            outcomes.decision is not None
            and bool(outcomes.decision.any())
            and is_noiseless(outcomes.values)
        )

    def targets(self, level: np.ndarray, outcomes: Outcomes) -> np.ndarray:
        if outcomes.decision is None or not self.adds_noise(outcomes):
            return outcomes.values
        return expit(2 * outcomes.decision / np.sqrt(np.mean(outcomes.decision**2)))

    def fit(self, predictors: np.ndarray, targets: np.ndarray) -> Profile | None:
        fit = regress(predictors, targets, np.ones(1), 0, self.link)
        p, jacobian = regression_model(predictors, self.link)(fit.parameters)
        curvature = information(p, jacobian[:, :-1], 1)[0]
        if -fit.log_likelihood[0] < 1 or np.linalg.cond(curvature) > COLLINEAR:
            return None  # choices without noise, or ranks that are collinear
        return Profile(fit.parameters[0, :-1], np.linalg.inv(curvature))

    def plain(self, predictors: np.ndarray, targets: np.ndarray) -> np.ndarray:
        fit = regress(predictors, targets, np.ones(1), None, self.link)
        return regression_model(predictors, self.link)(fit.parameters)[0][0]


@dataclass(frozen=True)
class SettingRegression(Regression):
    """Least squares. On a circle, a setting over a quarter turn from the mean has no clear side."""

    feature: Feature

    def targets(self, level: np.ndarray, outcomes: Outcomes) -> np.ndarray:
        errors = self.feature.wrapped(outcomes.values.reshape(len(level), -1) - level[:, None])
        near = abs(errors) <= (self.feature.period or np.inf) / 4
        return level + (errors * near).sum(axis=1) / np.where(
            near.any(axis=1), near.sum(axis=1), np.nan
        )

    def fit(self, predictors: np.ndarray, targets: np.ndarray) -> Profile | None:
        products = predictors @ predictors.T
        if np.linalg.cond(products) > COLLINEAR:
            return None
        solver = np.linalg.solve(products, predictors)
        coefficients = solver @ targets
        pulls = solver * (targets - coefficients @ predictors)  # lapses leave errors unequal: HC1
        return Profile(
            coefficients, pulls @ pulls.T * len(targets) / (len(targets) - len(products))
        )

    def plain(self, predictors: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.linalg.lstsq(predictors.T, targets)[0] @ predictors


def set_size_terms(sizes: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Predictors (trials, terms): an intercept for each set size, and a slope but for the last.

    Ranks and places differ with the set size, so a bias or a sensitivity that does too would
    otherwise pass for unequal weights. Sizes with few trials share the commonest one's.
    """
    _, size, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    size = np.where(counts[size] < TRIALS_PER_SIZE, counts.argmax(), size)
    own = size[:, None] == np.unique(size)
    return np.c_[own, own[:, :-1] * mean[:, None]]


def check_link(link: str) -> None:
    if link not in LINKS:
        raise InputError(unknown("link", link, LINKS))
