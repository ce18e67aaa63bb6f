"""Linear readouts: learning to tell the right answer from features."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

MAX_ITERATIONS = 200_000
SOFTER_PENALTIES = (1e6, 1e4, 1e2, 1)
"""In units of the features' mean square: what is tried in turn where C = 1 doesn't converge."""


class Readout(NamedTuple):
    """The decision value is features · weights + intercept."""

    weights: np.ndarray
    intercept: float

    @classmethod
    def mean(cls, readouts: Sequence[Self]) -> Self:
        weights, intercepts = zip(*readouts, strict=True)
        return cls(np.mean(weights, axis=0), float(np.mean(intercepts)))

    def toward(self, other: Self, share: float) -> Self:
        """The readout that lies this share of the way to another."""
        weights = self.weights + share * (other.weights - self.weights)
        return type(self)(weights, self.intercept + share * (other.intercept - self.intercept))


def train_svm(
    features: np.ndarray, answers: np.ndarray, z_scored: bool, differences: bool
) -> tuple[Readout, bool]:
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
    return Readout(weights, intercept / rms - center @ weights), penalty < 1
