"""Cain & Cain's observer: a linear SVM on differences of texture statistics."""

import warnings
from typing import Self

import numpy as np

from ..design import Design, Trials
from ..errors import InputError, unknown
from ..features import Extractor
from ..statistics import FAMILIES, SUBSETS
from .base import Answers, Observer

MAX_ITERATIONS = 5_000_000


class TextureObserver(Observer):
    """Sees pixels and the right answers of the training trials, never the item values.

    `subset` is "full", "cov", "lum" or "plenoptic".
    """

    needs_training = True
    sees_pixels = True

    def __init__(self, design: Design, subset: str = "full") -> None:
        if subset not in (subsets := [*SUBSETS, "plenoptic"]):
            raise InputError(unknown("subset", subset, subsets))
        self.subset = subset
        if type(self) is TextureObserver:
            self.name = f"texture-{subset}"
        super().__init__(design)
        self.share(Extractor(design))
        self.weights: np.ndarray | None = None
        self.intercept, self.converged = 0.0, True

    def check_applies(self) -> None:
        settings = self.design.texture
        if not self.task.has_pixels:
            raise self.refuse("it needs pixels, and the design has no [items] or [images]")
        if self.task.quantity == "color":
            raise self.refuse("its statistics are of gray levels, and can't see hue")
        for family, anything in (settings.only, "all"), (settings.without, "none"):
            if family not in (valid := [anything, *FAMILIES]):
                raise InputError(unknown("family", family, valid))
        self.families = [
            family
            for family in SUBSETS.get(self.subset, FAMILIES)
            if settings.only in ("all", family) and family != settings.without
        ]
        if self.subset == "plenoptic" and len(self.families) < len(FAMILIES):
            raise self.refuse("texture.only and texture.without name families that it doesn't have")
        if not self.families:
            raise self.refuse("texture.only and texture.without leave it no statistics")

    def share(self, extractor: Extractor) -> None:
        self.extractor = extractor
        extractor.require(self.subset)

    def prepare(self) -> None:
        if self.weights is None:
            self.fit()

    def fit(self, training: Trials | None = None) -> Self:
        """Train the readout, by default on the design's training trials."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVC

        training = self.extractor.training_trials if training is None else training
        features = self.extractor.features(training, self.subset, training=True)
        x, y = features.values.astype(float), np.sign(training.level)
        center = 0 * x[0] if features.is_difference else x.mean(axis=0)
        spread = np.sqrt(np.mean((x - center) ** 2, axis=0))
        used = spread > features.round_off  # z-scoring would turn the rest into signal
        if self.subset != "plenoptic":
            used &= np.isin(features.families, self.families)
        if not used.any():
            raise self.refuse("its statistics are the same in all the training displays")
        scale = spread[used] if self.design.texture.features == "z-scored" else 1
        x = (x - center)[:, used] / scale
        if features.is_difference:  # each trial is also seen reversed, so no side can be preferred
            x, y = np.vstack([x, -x]), np.r_[y, -y]
        if set(y) != {-1, 1}:
            raise self.refuse("its training trials need levels on both sides of 0, and none at 0")
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = SVC(kernel="linear", max_iter=MAX_ITERATIONS).fit(x, y)
        self.converged = svm.fit_status_ == 0
        self.weights = np.zeros(used.shape)
        self.weights[used] = svm.coef_[0] / scale
        if not features.is_difference:
            self.intercept = svm.intercept_[0] - center[used] @ self.weights[used]
        return self

    def respond(self, trials: Trials) -> Answers:
        """Answer, after training on the design's training trials if `fit` wasn't called."""
        weights = self.fit().weights if self.weights is None else self.weights
        assert weights is not None
        values, used = self.extractor.features(trials, self.subset).values, weights != 0
        weights = weights[used]
        return Answers.by_sign(
            np.array([(row[used] * weights).sum() for row in values]) + self.intercept
        )
