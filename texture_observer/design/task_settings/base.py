"""What the tables of all tasks share."""

from typing import Self

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from ...files import Settings
from ..feature import Circular, Feature, Linear, Size


class TaskSettings(Settings):
    @property
    def feature(self) -> Feature:
        return Size(0, np.inf)

    @property
    def judged(self) -> str | None:
        """The statistic of the items that the right answer follows, if it is known."""
        return "mean"

    @property
    def in_sequence(self) -> bool:
        """Whether an ensemble's items are shown one at a time."""
        return False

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


class Drawn(TaskSettings):
    """A task whose items the design draws. `bounds`, `range` or `period` gives the feature."""

    bounds: tuple[NonNegativeFloat, PositiveFloat] | None = None
    range: tuple[float, float] | None = None
    period: PositiveFloat | None = None
    sequence: bool = False

    @model_validator(mode="after")
    def _one_feature(self) -> Self:
        if sum(key is not None for key in (self.bounds, self.range, self.period)) != 1:
            raise ValueError(
                "give one of 'bounds' for sizes, 'period' for a circular feature, and 'range' for "
                "any other."
            )
        for key, ends in ("bounds", self.bounds), ("range", self.range):
            if ends and not 1e-9 < ends[1] - ends[0] < 1e12:
                raise ValueError(f"'{key}' must be [lowest, highest].")
        return self

    @property
    def feature(self) -> Feature:
        if self.period:
            return Circular(-self.period / 2, self.period / 2)
        return Size(*self.bounds) if self.bounds else Linear(*self.range or ())

    @property
    def in_sequence(self) -> bool:
        return self.sequence
