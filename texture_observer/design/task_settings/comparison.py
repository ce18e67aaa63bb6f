"""[comparison]: two ensembles."""

from itertools import product
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator, model_validator

from ... import limits
from ..distributions import AnyShape, Distribution, Shape, Uniform
from ..feature import Feature, Size
from .base import Drawn

MOST_OCTAVES = 20
Spreads = (
    NonNegativeFloat
    | Annotated[list[tuple[NonNegativeFloat, NonNegativeFloat]], Field(min_length=1, max_length=16)]
)


class Spread(NamedTuple):
    """How one side's items lie about their mean."""

    size: float
    """The SD, or the SD over the mean."""
    shape: Shape


class Comparison(Drawn):
    """Which of two ensembles has the larger mean, or the larger SD?"""

    ensembles: ClassVar[int] = 2
    judge: Literal["mean", "sd"] = "mean"
    sides: Literal["left-right", "first-second"] = "left-right"
    set_sizes: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)
    larger: float | None = None
    levels: list[float] | None = Field(default=None, min_length=1)
    pairs: list[tuple[float, float]] | None = Field(default=None, min_length=1)
    mean: float | None = None
    sd: Spreads | None = None
    cv: Spreads | None = None
    distribution: list[tuple[AnyShape, AnyShape]] = Field(
        default=[(Uniform(), Uniform())], min_length=1, max_length=16
    )
    draws: PositiveInt = 6
    shuffles: PositiveInt = 1
    swap: bool = False

    @field_validator("sd", "cv", "distribution", mode="before")
    @classmethod
    def _one_or_pairs(cls, given: Any) -> Any:
        if isinstance(given, list) and not all(isinstance(own, list | tuple) for own in given):
            raise ValueError(
                "give one for both sides, or a list of [left, right] pairs: [[a, b], [b, a]]."
            )
        return given

    @field_validator("distribution", mode="before")
    @classmethod
    def _on_both_sides(cls, given: Any) -> Any:
        return given if isinstance(given, list) else [(given, given)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        by_level = self.larger is not None and self.levels is not None
        if by_level == (self.pairs is not None) or (self.larger is None) != (self.levels is None):
            raise ValueError("give either 'larger' and 'levels', or 'pairs'.")
        if self.sd is not None and self.cv is not None:
            raise ValueError("give 'sd' or 'cv', not both.")
        if self.cv is not None and not self.bounds:
            raise ValueError("'cv' is for sizes. Give 'sd'.")
        if (self.judge == "sd") != (self.mean is not None):
            raise ValueError("'mean' is needed when judge is \"sd\", and only then.")
        if self.judge == "sd" and (self.sd is not None or self.cv is not None):
            raise ValueError("when judge is \"sd\", the levels set the SD: remove 'sd' and 'cv'.")
        reach = MOST_OCTAVES if self.by_ratio else self.feature.span / (2 if self.period else 1)
        if max(map(abs, self.levels or [0])) >= reach:
            raise ValueError(f"'levels' must lie between {-reach:g} and {reach:g}.")
        if self.by_ratio and self.judged_pairs.min() <= 0:
            raise ValueError("the sizes or SDs in 'larger' and 'pairs' must be above 0.")
        if self.swap and any(left != right for left, right in self.spreads):
            raise ValueError("'swap' needs the same SD and distribution on both sides.")
        limits.check_items(self.trial_count, 2 * max(map(max, self.set_sizes)))
        return self

    @property
    def judged(self) -> str:
        return self.judge

    @property
    def by_ratio(self) -> bool:
        """Whether levels are log₂ ratios, as those of sizes and of any SDs are."""
        return self.bounds is not None or self.judge == "sd"

    @property
    def scale(self) -> Feature:
        """That of the judged statistic."""
        return Size(0, np.inf) if self.by_ratio else self.feature

    @property
    def counts(self) -> set[int]:
        return {count for pair in self.set_sizes for count in pair}

    @property
    def trial_count(self) -> int:
        types = len(self.set_sizes) * len(self.spreads)
        return types * len(self.judged_pairs) * self.draws * self.shuffles

    @property
    def judged_pairs(self) -> np.ndarray:
        """The judged statistic of both sides, at each level."""
        if self.pairs is not None:
            return np.array(self.pairs)
        assert self.larger is not None
        levels = np.array(self.levels)
        return self.scale.moved(self.larger, np.c_[np.minimum(levels, 0), -np.maximum(levels, 0)])

    @property
    def spreads(self) -> list[tuple[Spread, ...]]:
        """Those of both sides, for every combination of the SDs and the distributions."""
        given = self.sd if self.cv is None else self.cv
        sizes = given if isinstance(given, list) else [(given, given)]
        return [
            tuple(
                Spread((shape.own_sd(False) or 0) if size is None else size, shape)
                for size, shape in zip(*sides, strict=True)
            )
            for sides in product(sizes, self.distribution)
        ]

    @property
    def sds_differ(self) -> bool:
        return len({side.size for sides in self.spreads for side in sides}) > 1

    @property
    def spread_labels(self) -> list[str]:
        """A name for each of `spreads`, from whatever differs among them."""
        shapes_differ = len(self.distribution) > 1
        name = "SD" if self.cv is None else "CV"
        return [
            ", ".join(
                [f"{name} {left.size:.4g}&{right.size:.4g}"] * self.sds_differ
                + [f"{left.shape.label}&{right.shape.label}"] * shapes_differ
            )
            for left, right in self.spreads
        ]

    def source(self, judged: float, spread: Spread) -> Distribution:
        """The distribution of an ensemble whose judged statistic has this value."""
        mean, sd = judged, spread.size * (1 if self.cv is None else judged)
        if self.mean is not None:
            mean, sd = self.mean, judged
        return Distribution(spread.shape, self.feature.around(mean), mean, sd)

    @property
    def unused(self) -> dict[str, str]:
        mirrored = any(a != b and (b, a) in self.set_sizes for a, b in self.set_sizes)
        return {} if mirrored else {"swap": "no set sizes are each other's mirror image"}

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        if not self.by_ratio:
            return {"training.ratio": "this feature is learned from its easiest levels"}
        own = {"training.examples": "the experiment has training trials of its own"}
        return own if self.has_training(training_ratio) else {}

    def has_training(self, ratio: float) -> bool:
        """Whether some trials have equal set sizes and this ratio."""
        equal = any(a == b for a, b in self.set_sizes)
        return equal and bool(self.at_ratio(self.judged_pairs, ratio).any())

    def at_ratio(self, pairs: np.ndarray, ratio: float) -> np.ndarray:
        if not self.by_ratio:
            return np.zeros(len(pairs), bool)
        return np.isclose(pairs.max(axis=1) / pairs.min(axis=1), ratio, rtol=1e-3)
