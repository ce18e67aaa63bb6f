"""Linear maps from features, and the two ways in which they are learned."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

MAX_ITERATIONS = 200_000
SOFTER_PENALTIES = (1e6, 1e4, 1e2, 1)
"""In units of the features' mean square: what is tried in turn where C = 1 doesn't converge."""
RIDGE_PENALTIES = np.logspace(-2, 6, 17)


class Linear(NamedTuple):
    """An output is features · weights + intercept. The weights' last axes are the features'."""

    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def stack(cls, maps: Sequence[Self]) -> Self:
        """Several maps as one, on a new first axis."""
        return cls(*map(np.array, zip(*maps, strict=True)))

    @classmethod
    def mean(cls, maps: Sequence[Self]) -> Self:
        return cls(*(part.mean(axis=0) for part in cls.stack(maps)))

    def toward(self, other: Self, share: float) -> Self:
        """The map that lies this share of the way to another."""
        return type(self)(*(a + share * (b - a) for a, b in zip(self, other, strict=True)))

    def among(self, used: np.ndarray) -> Self:
        """From a map of the features that are marked, one of them all."""
        weights = np.zeros((len(self.weights), *used.shape))
        weights[:, used] = self.weights
        return type(self)(weights, self.intercepts)


def train_ridge(features: np.ndarray, targets: np.ndarray) -> Linear:
    """On z-scored features, with the penalty that best predicts each trial from the others."""
    from sklearn.linear_model import RidgeCV

    center, spread = features.mean(axis=0), features.std(axis=0)
    ridge = RidgeCV(RIDGE_PENALTIES).fit((features - center) / spread, targets)
    weights = np.atleast_2d(ridge.coef_) / spread
    return Linear(weights, ridge.intercept_ - weights @ center)


def train_svm(
    features: np.ndarray, answers: np.ndarray, z_scored: bool, differences: bool
) -> tuple[Linear, bool]:
    """A linear SVM for answers of ±1, and whether its penalty had to be lowered to converge.

    Its decision values on these trials have an RMS of 1, so that readouts can be averaged.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    center = 0 * features[0] if differences else features.mean(axis=0)
    spread = np.sqrt(np.mean((features - center) ** 2, axis=0))
    scale = np.where(spread > 0, spread, 1) if z_scored else 1
    x = (features - center) / scale
    if differences:  # each trial is also seen reversed, so no side can be preferred
        x, answers = np.vstack([x, -x]), np.r_[answers, -answers]

    # Raw statistics are so large that C = 1 allows no errors, and the solver never ends on trials
    # that can't be separated. A lower penalty lets it accept some.
    size = np.mean(np.sum(x * x, axis=1)) or 1
    penalties = [1, *(penalty / size for penalty in SOFTER_PENALTIES if penalty < size)]
    for penalty in penalties:
        limit = -1 if penalty == penalties[-1] else max(MAX_ITERATIONS, 100 * len(x))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = SVC(C=penalty, kernel="linear", max_iter=limit).fit(x, answers)
        if svm.fit_status_ == 0:
            break
    weights, intercept = svm.coef_[0], 0 if differences else svm.intercept_[0]
    rms = np.sqrt(np.mean((x @ weights + intercept) ** 2)) or 1
    weights = weights / (scale * rms)
    return Linear(weights[None], np.array([intercept / rms - center @ weights])), penalty < 1
