"""After Robinson & Brady (2023) and Utochkin, Choi & Chong (2024): pooled activity."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp, softmax

from ..design import Trials
from ..design.feature import Feature
from .base import Answers, NoisyObserver
from .interpolation import histograms
from .parameter import Parameter
from .scatter import Scatter

CHANNELS = 201
"""Values of θ over the range: four to the narrowest tuning."""
STEPS = (64, 2000)
"""The fewest and the most over the range, in an adjustment."""
NEGLIGIBLE = -30
"""The log odds of a channel against the likeliest. Lower ones would only slow the arithmetic."""
CHUNK_VALUES = 2**20


class PopulationObserver(NoisyObserver):
    """A noisy population code, after Robinson & Brady (2023) and Utochkin, Choi & Chong (2024).

    It reports a value θ with a probability in proportion to exp(strength·A(θ)), where A(θ) is the
    mean over the items s of exp(−(θ ⊖ s)² / 2·tuning²).

    Parameters
    ----------
    design : Design
    strength : float
        The higher, the more surely it reports the peak of A.
    tuning : float
        The width of each item's hill, on the feature's scale.

    Examples
    --------
    >>> observer = tob.PopulationObserver(tob.load_design("li2017"), strength=50, tuning=10)
    >>> observer.predict(tob.Trials.from_values([[10, 10, 10, -40]])) > 0.9  # by the mode
    array([ True])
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

    def drive(self, trials: Trials) -> np.ndarray:
        """strength·A(θ) at the channels, for each ensemble, in single precision for speed."""
        feature = self.task.feature
        theta = channel_centers(CHANNELS) * feature.span
        # Items are counted at the channels' edges, which adds a variance of step² / 6 to each.
        edges, step = np.linspace(-0.5, 0.5, CHANNELS + 1) * feature.span, feature.span / CHANNELS
        tuning = self.parameters["tuning"]
        narrower = max(np.sqrt(max(tuning**2 - step**2 / 6, 0)), step / 4)
        curves = tuning_curve(feature, theta - edges[:, None], narrower) * (tuning / narrower)

        def counted() -> np.ndarray:
            items = feature.difference(self.item_values(trials), feature.center)
            return histograms(items.reshape(-1, items.shape[2]), edges).astype(np.float32)

        weights = (self.parameters["strength"] * curves).astype(np.float32)
        drive = self._kept.get(trials, "items", counted) @ weights
        return drive.reshape(len(trials), -1, CHANNELS)

    def respond(self, trials: Trials) -> Answers:
        feature, drive = self.task.feature, self.drive(trials)
        channels = feature.moved(feature.center, channel_centers(CHANNELS) * feature.span)
        odds = np.exp(np.maximum(drive - drive.max(axis=2, keepdims=True), NEGLIGIBLE))

        def sides(standards: np.ndarray) -> np.ndarray:
            """(2, standards, channels): the shares of each channel that are above, and below."""
            apart = feature.difference(channels, standards[:, None]) * CHANNELS / feature.span
            return np.clip([0.5 + apart, 0.5 - apart], 0, 1).astype(np.float32)

        if (standards := self.task.standards(trials)) is None:
            against = odds[:, 1] @ sides(channels)
        else:
            against = self._kept.get(trials, "sides", lambda: sides(standards))
        # Both are summed, so that a probability near 1 is as exact as one near 0.
        above, below = np.vecdot(odds[:, 0], against).astype(float)
        evidence = self._kept.get(
            trials, "evidence", lambda: self.task.evidence(self.on_scale(trials)[0], trials)
        )
        return Answers(evidence, above / (above + below))

    @property
    def scatter(self) -> Scatter:
        return PopulationScatter(self.task.feature)

    def scatter_terms(self, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        logs = np.log([[self.parameters["strength"], self.parameters["tuning"]]] * len(means))
        center = self.task.feature.difference(means, self.task.feature.center)
        terms = np.c_[logs, 0 * center, center, *present(deviations[:, 0])]
        terms[:, 2] = np.concatenate(
            [
                logsumexp(own, axis=1) + np.log(step)
                for _, own, step in PopulationScatter(self.task.feature).over_range(terms)
            ]
        )
        return terms


class PopulationScatter(Scatter):
    """Errors are θ ⊖ the mean. The terms are ln strength, ln tuning, the log of the normalizer,
    the mean ⊖ the range's center, and then the items ⊖ the mean, and their shares."""

    def log_density(self, errors: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """A(θ) is taken from its value at the mean, so that the normalizer changes slowly."""
        strength, tuning = np.exp(terms[..., 0]), np.exp(terms[..., 1])
        items, shares = np.split(terms[..., 4:], 2, axis=-1)
        there, at_mean = (
            activity(self.feature, at, items, shares, tuning) for at in (errors, 0 * tuning)
        )
        return strength * (there - at_mean) - terms[..., 2]

    def draw(self, rng: np.random.Generator, terms: np.ndarray, draws: int) -> np.ndarray:
        drawn = []
        for errors, logs, step in self.over_range(terms):
            rows, count = np.arange(len(logs))[:, None], logs.shape[1]
            cumulative = (rows + softmax(logs, axis=1).cumsum(axis=1)).ravel()  # all rows at once
            found = np.searchsorted(cumulative, rows + rng.random((len(logs), draws)))
            channels = (found - rows * count).clip(0, count - 1)
            drawn.append(
                np.take_along_axis(errors, channels, 1)
                + step * rng.uniform(-0.5, 0.5, channels.shape)
            )
        return np.concatenate(drawn)

    def over_range(self, terms: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
        """For a chunk of trials at a time: errors in equal steps, their log density, and the step.

        No peak is narrower than tuning / √strength, and the steps are shorter than that.
        """
        narrowest, span = (
            np.exp(terms[:, 1] - np.maximum(terms[:, 0], 0) / 2).min(),
            self.feature.span,
        )
        count = int(np.clip(1.5 * span / narrowest, *STEPS))
        for chunk in np.array_split(terms, 1 + len(terms) * count // CHUNK_VALUES):
            errors = channel_centers(count) * span - chunk[:, 3:4]
            yield errors, self.log_density(errors, chunk[:, None]), span / count


def channel_centers(count: int) -> np.ndarray:
    """In equal steps over the range, as shares of it from its center."""
    return (np.arange(count) + 0.5) / count - 0.5


def present(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items without NaN, and each one's share of its ensemble, which is 0 for the padding."""
    there = ~np.isnan(items)
    return np.nan_to_num(items), there / there.sum(axis=-1, keepdims=True)


def tuning_curve(feature: Feature, apart: np.ndarray, tuning: np.ndarray | float) -> np.ndarray:
    return np.exp(-0.5 * np.minimum((feature.wrapped(apart) / tuning) ** 2, 100))


def activity(
    feature: Feature, theta: np.ndarray, items: np.ndarray, shares: np.ndarray, tuning: np.ndarray
) -> np.ndarray:
    """A(θ), on the feature's scale. The items are on the last axis of their arrays."""
    pairs = zip(np.moveaxis(items, -1, 0), np.moveaxis(shares, -1, 0), strict=True)
    return sum(
        (share * tuning_curve(feature, theta - item, tuning) for item, share in pairs), np.zeros(())
    )
