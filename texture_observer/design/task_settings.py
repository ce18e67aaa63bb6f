"""The tables of a design that state its task: [comparison], [ensemble] and [images]."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from .. import limits
from ..files import Settings
from .distributions import NormalMixture
from .feature import Circular, Feature, Linear, Size


class TaskSettings(Settings):
    @property
    def feature(self) -> Feature:
        return Size(0, np.inf)

    @property
    def counts(self) -> set[int]:
        """The set sizes that are drawn."""
        return set()

    @property
    def trial_count(self) -> int:
        """The number of trials that are drawn."""
        return 0

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        """The keys of other tables that this task has no use for, each with the reason."""
        return {}


class Comparison(TaskSettings):
    """Which of two ensembles has the larger mean, or the larger SD?"""

    ensembles: ClassVar[int] = 2

    judge: Literal["mean", "sd"] = "mean"
    sides: Literal["left-right", "first-second"] = "left-right"
    set_sizes: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)
    larger: PositiveFloat | None = None
    levels: list[Annotated[float, Field(ge=-20, le=20)]] | None = Field(default=None, min_length=1)
    pairs: list[tuple[PositiveFloat, PositiveFloat]] | None = Field(default=None, min_length=1)
    mean: PositiveFloat | None = None
    sd: NonNegativeFloat | None = None
    cv: NonNegativeFloat | None = None
    bounds: tuple[NonNegativeFloat, PositiveFloat]
    draws: PositiveInt = 6
    shuffles: PositiveInt = 1
    swap: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        by_level = self.larger is not None and self.levels is not None
        if by_level == (self.pairs is not None) or (self.larger is None) != (self.levels is None):
            raise ValueError("give either 'larger' and 'levels', or 'pairs'.")
        if self.sd is not None and self.cv is not None:
            raise ValueError("give 'sd' or 'cv', not both.")
        if (self.judge == "sd") != (self.mean is not None):
            raise ValueError("'mean' is needed when judge is \"sd\", and only then.")
        if self.judge == "sd" and (self.sd is not None or self.cv is not None):
            raise ValueError("when judge is \"sd\", the levels set the SD: remove 'sd' and 'cv'.")
        if self.bounds[0] >= self.bounds[1]:
            raise ValueError("'bounds' must be [lowest, highest].")
        limits.check_items(self.trial_count, 2 * max(map(max, self.set_sizes)))
        return self

    @property
    def feature(self) -> Feature:
        return Size(*self.bounds)

    @property
    def counts(self) -> set[int]:
        return {count for pair in self.set_sizes for count in pair}

    @property
    def trial_count(self) -> int:
        return len(self.set_sizes) * len(self.judged_pairs) * self.draws * self.shuffles

    @property
    def judged_pairs(self) -> np.ndarray:
        """The judged statistic of both sides, at each level."""
        if self.pairs is not None:
            return np.array(self.pairs)
        levels = np.array(self.levels)
        return np.exp2(np.c_[np.minimum(levels, 0), -np.maximum(levels, 0)]) * self.larger

    @property
    def unused(self) -> dict[str, str]:
        mirrored = any(a != b and (b, a) in self.set_sizes for a, b in self.set_sizes)
        return {} if mirrored else {"swap": "no set sizes are each other's mirror image"}

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        own = {"training.examples": "the experiment has training trials of its own"}
        return own if self.has_training(training_ratio) else {}

    def has_training(self, ratio: float) -> bool:
        """Whether some trials have equal set sizes and this ratio."""
        return any(a == b for a, b in self.set_sizes) and bool(
            at_ratio(self.judged_pairs, ratio).any()
        )

    def moments(self, judged: float) -> tuple[float, float]:
        """The mean and SD of an ensemble whose judged statistic has this value."""
        if self.mean is not None:
            return self.mean, judged
        return judged, self.sd or (self.cv or 0) * judged


def at_ratio(pairs: np.ndarray, ratio: float) -> np.ndarray:
    return np.isclose(pairs.max(axis=1) / pairs.min(axis=1), ratio, rtol=1e-3)


class Conditions(NamedTuple):
    """For each condition: its mean relative to the boundary, its SD and its probability."""

    mean: np.ndarray
    sd: np.ndarray
    probability: np.ndarray


class Ensemble(TaskSettings):
    """Is the mean of one ensemble above or below a boundary?"""

    ensembles: ClassVar[int] = 1

    count: PositiveInt
    period: PositiveFloat | None = None
    range: tuple[float, float] | None = None
    boundary: float = 0
    means: list[float] = Field(min_length=2, max_length=32)
    sds: list[PositiveFloat] = Field(min_length=1, max_length=8)
    prior_above: float = Field(default=0.5, gt=0, lt=1)
    modes: list[float] = Field(default=[0], min_length=1, max_length=8)
    standardize: bool = False
    trials: PositiveInt = 1024
    bin_span: PositiveFloat | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.period is None) == (self.range is None):
            raise ValueError("give 'period' for a circular feature or 'range' for a linear one.")
        if 0 in self.means or not min(self.means) < 0 < max(self.means):
            raise ValueError(
                "'means' are relative to the boundary: give some each side, none at 0."
            )
        low, high = self.limits
        centers = np.add.outer(self.means, self.modes) + self.boundary
        if centers.min() <= low or centers.max() >= high:
            raise ValueError(
                f"the means, from {centers.min():g} to {centers.max():g} with the boundary added, "
                f"must lie inside the feature's range, {low:g} to {high:g}."
            )
        if not self.span / 500 <= min(self.sds) <= max(self.sds) <= self.span:
            raise ValueError(f"'sds' must be from {self.span / 500:g} to {self.span:g}.")
        if abs(sum(self.modes)) > 1e-9 * self.span:
            raise ValueError("'modes' are offsets from a condition's mean, and must sum to 0.")
        if self.standardize and self.count < 2:
            raise ValueError("one item has no SD: set standardize = false.")
        limits.check_items(self.trials, self.count)
        return self

    @property
    def limits(self) -> tuple[float, float]:
        """The feature's range. A circular one is cut opposite the boundary."""
        half = (self.period or 0) / 2
        return self.range or (self.boundary - half, self.boundary + half)

    @property
    def feature(self) -> Feature:
        return (Circular if self.period else Linear)(*self.limits)

    @property
    def counts(self) -> set[int]:
        return {self.count}

    @property
    def trial_count(self) -> int:
        return self.trials

    @property
    def span(self) -> float:
        return self.limits[1] - self.limits[0]

    @property
    def conditions(self) -> Conditions:
        mean, sd = (x.ravel() for x in np.meshgrid(self.means, self.sds, indexing="ij"))
        above = mean > 0
        share = np.where(
            above, self.prior_above / above.sum(), (1 - self.prior_above) / sum(~above)
        )
        return Conditions(mean, sd, share)

    @property
    def distributions(self) -> list[NormalMixture]:
        """That of each condition."""
        mean, sd, _ = self.conditions
        pairs = zip(self.boundary + mean, sd, strict=True)
        return [NormalMixture(self.feature, m, s, tuple(self.modes)) for m, s in pairs]

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        return {"training.ratio": "one ensemble is learned from its easiest means"}

    def offsets(self, values: np.ndarray) -> np.ndarray:
        """How far values lie above the boundary."""
        self.feature.check(values)
        return self.feature.difference(values, self.boundary)

    def density(self, offsets: np.ndarray) -> np.ndarray:
        """Each condition's density, on a new last axis."""
        return np.stack([own.density(offsets + self.boundary) for own in self.distributions], -1)


class ImageTable(TaskSettings):
    """A user's own displays, listed in a table."""

    table: Path
    ensembles: Literal[1, 2] = 2
    reference: Path | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.reference and self.ensembles == 2:
            raise ValueError("a 'reference' image goes with ensembles = 1.")
        return self

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        keys = "training.ratio", "training.examples", "training.sets", "testing.displays"
        return dict.fromkeys(keys, "the table lists the trials to learn from and to test")
