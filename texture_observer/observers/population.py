"""After Robinson & Brady (2023) and Utochkin, Choi & Chong (2024): pooled activity."""

import numpy as np
from scipy.special import softmax

from ..design import Trials
from ..design.feature import Feature
from .base import Answers, NoisyObserver
from .parameter import Parameter

CHANNELS = 201
"""Values of θ over the range: four to the narrowest tuning."""


class PopulationObserver(NoisyObserver):
    """Reports a value θ with a probability in proportion to exp(strength·A(θ)).

    A(θ) is the mean over the items s of exp(−(θ ⊖ s)² / 2·tuning²).
    """

    name = "population"
    parameter_names = ("strength", "tuning")

    def check_applies(self) -> None:
        super().check_applies()
        self.require_range()

    @property
    def free_parameters(self) -> dict[str, Parameter]:
        span = self.task.feature.span
        return {
            "strength": Parameter(20, 0.3, 1000),
            "tuning": Parameter(span / 6, span / 50, span),
        }

    def drive(self, values: np.ndarray, channels: int) -> tuple[np.ndarray, np.ndarray]:
        """Equally spaced θ, from the range's center, and strength·A(θ) for each ensemble."""
        feature = self.task.feature
        theta = ((np.arange(channels) + 0.5) / channels - 0.5) * feature.span
        items = feature.difference(values, feature.center)[..., None, :]
        single = np.float32  # several times faster, and ample for a probability
        tuning = single(self.parameters["tuning"])
        active = activity(feature, theta.astype(single), *present(items.astype(single)), tuning)
        return theta, self.parameters["strength"] * active.astype(float)

    def respond(self, trials: Trials) -> Answers:
        feature = self.task.feature
        theta, drive = self.drive(self.item_values(trials), CHANNELS)
        reported, channels = softmax(drive, axis=2), feature.moved(feature.center, theta)

        def above(standards: np.ndarray) -> np.ndarray:
            """(standards, channels): the share of each channel's width that is above."""
            apart = feature.difference(channels, standards[:, None])
            return np.clip(0.5 + apart * CHANNELS / feature.span, 0, 1)

        standards = self.task.standards(trials)
        wins = reported[:, 1] @ above(channels) if standards is None else above(standards)
        evidence = self.task.evidence(self.on_scale(trials)[0], trials)
        return Answers(evidence, np.clip((reported[:, 0] * wins).sum(axis=1), 0, 1))


def present(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items without NaN, and each one's share of its ensemble, which is 0 for the padding."""
    there = ~np.isnan(items)
    return np.nan_to_num(items), (there / there.sum(axis=-1, keepdims=True)).astype(items.dtype)


def activity(
    feature: Feature,
    theta: np.ndarray,
    items: np.ndarray,
    shares: np.ndarray,
    tuning: np.ndarray | np.floating,
) -> np.ndarray:
    """A(θ), on the feature's scale. The items are on the last axis of their arrays."""
    total = 0 * theta
    for item, share in zip(np.moveaxis(items, -1, 0), np.moveaxis(shares, -1, 0), strict=True):
        apart = feature.wrapped(theta - item) / tuning
        total = total + share * np.exp(-0.5 * np.minimum(apart * apart, 100))
    return total
