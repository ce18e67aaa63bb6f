"""The tasks with one ensemble a trial."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import product
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from ... import limits
from ..distributions import AnyShape, Distribution, Normal
from ..feature import Feature
from .base import Drawn


class Target(NamedTuple):
    """A generating mean, how far it lies above what it is judged against, and how often it is."""

    mean: float
    level: float
    probability: float


class Cell(NamedTuple):
    """One combination of a design's factors."""

    source: Distribution
    level: float
    sd: float
    """As the design states it, which may be as a share of the mean."""
    set_size: int
    probability: float


class OneEnsemble(Drawn):
    """Its cells are every combination of a target, an SD, a set size and a distribution."""

    ensembles: ClassVar[int] = 1
    count: PositiveInt | Annotated[list[PositiveInt], Field(min_length=1, max_length=16)]
    means: list[float] = Field(min_length=1, max_length=64)
    sds: list[NonNegativeFloat] | None = Field(default=None, min_length=1, max_length=8)
    relative: bool = False
    distribution: list[AnyShape] = Field(default=[Normal()], min_length=1, max_length=8)
    modes: list[float] = Field(default=[0], min_length=1, max_length=8)
    standardize: bool = True
    trials: PositiveInt = 1024
    bin_span: PositiveFloat | None = None

    @field_validator("distribution", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return given if isinstance(given, list) else [given]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        low, high = self.limits
        if self.bounds and not low:
            raise ValueError("'bounds' must start above 0.")
        if self.relative and not self.bounds:
            raise ValueError("'relative' is for sizes. Give the SDs in the items' units.")
        if self.sds is None and None in (own.own_sd(self.relative) for own in self.distribution):
            raise ValueError("give 'sds'. Only listed values have an SD of their own.")
        if max(self.sds or [0]) > (widest := 1 if self.relative else high - low):
            raise ValueError(f"'sds' must be from 0 to {widest:g}.")
        if abs(sum(self.modes)) > 1e-9 * (high - low):
            raise ValueError("'modes' are offsets from a condition's mean, and must sum to 0.")
        limits.check_items(self.trials, max(self.counts))
        with np.errstate(over="ignore", invalid="ignore"):
            self.check_means()
        cells = len(self.targets) * len(self.sds or [0]) * len(self.counts) * len(self.distribution)
        limits.check(cells, limits.DESIGN_CELLS, "combinations of factors", "Use fewer.")
        return self

    @abstractmethod
    def check_means(self) -> None:
        """Refuse means, and whatever they are judged against, outside the feature's range."""

    @property
    @abstractmethod
    def targets(self) -> list[Target]: ...

    @property
    def limits(self) -> tuple[float, float]:
        """The feature's range."""
        return self.feature.low, self.feature.high

    @property
    def counts(self) -> set[int]:
        return set(np.atleast_1d(self.count).tolist())

    @property
    def trial_count(self) -> int:
        return self.trials

    @property
    def cells(self) -> list[Cell]:
        sds: Sequence[float | None] = self.sds or (None,)
        kinds = list(product(sds, sorted(self.counts), self.distribution))
        cells = []
        for (mean, level, probability), (sd, count, shape) in product(self.targets, kinds):
            sd = (shape.own_sd(self.relative) or 0) if sd is None else sd
            absolute = sd * mean if self.relative else sd
            source = Distribution(shape, self.room(mean), mean, absolute, tuple(self.modes))
            cells.append(Cell(source, level, sd, count, probability / len(kinds)))
        return cells

    def room(self, mean: float) -> Feature:
        """The range that the items of an ensemble with this mean are drawn in."""
        return self.feature

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        return {"training.ratio": "only two ensembles have a ratio"}


class Ensemble(OneEnsemble):
    """[ensemble]: is the mean above or below a boundary? `means` are relative to it."""

    boundary: float = 0
    prior_above: float = Field(default=0.5, gt=0, lt=1)
    standardize: bool = False

    def check_means(self) -> None:
        low, high = self.limits
        if not low <= self.boundary <= high and self.bounds:
            raise ValueError(
                f"'boundary' is the standard's size: give one from {low:g} to {high:g}."
            )
        if any(self.means) and not min(self.means) < 0 < max(self.means):
            raise ValueError("'means' are relative to the boundary: give some on each side.")
        centers = np.add.outer(self.feature.moved(self.boundary, np.array(self.means)), self.modes)
        if centers.min() <= low or centers.max() >= high:
            how = "are log₂ ratios to the boundary" if self.bounds else "are added to the boundary"
            raise ValueError(
                f"the means {how}, and so run from {centers.min():g} to {centers.max():g}. They "
                f"must lie inside the feature's range, {low:g} to {high:g}."
            )

    @property
    def feature(self) -> Feature:
        """A circle is cut opposite the boundary."""
        return super().feature.around(self.boundary)

    @property
    def targets(self) -> list[Target]:
        """Each mean of 0 has a plain share of the trials, and `prior_above` divides the rest."""
        signs = np.sign(self.means)
        decided = np.mean(signs != 0)
        shares = {
            1: decided * self.prior_above,
            -1: decided * (1 - self.prior_above),
            0: 1 - decided,
        }
        return [
            Target(
                float(self.feature.moved(self.boundary, level)),
                level,
                shares[sign] / sum(signs == sign),
            )
            for level, sign in zip(self.means, signs, strict=True)
        ]

    @property
    def unused(self) -> dict[str, str]:
        return {} if any(self.means) else {"prior_above": "every mean is at the boundary"}
