"""What an ideal observer knows of an experiment: how items lie about the standard."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..design.feature import Feature
from ..design.task_settings import Cell


class Condition(NamedTuple):
    """Cells whose items lie alike about their standards, wherever in the range those are."""

    cells: list[Cell]
    above: bool
    probability: float


@dataclass(frozen=True)
class Categories:
    """Offsets are values ⊖ the standard. A level of 0 counts half as above, and half as below."""

    feature: Feature
    conditions: list[Condition]

    @classmethod
    def of(cls, feature: Feature, cells: Sequence[Cell]) -> Self:
        alike = defaultdict(list)
        for cell in cells:
            alike[cell.level, cell.sd, cell.source.shape.label].append(cell)
        conditions = []
        for (level, *_), own in alike.items():
            sides = [level > 0] if level else [True, False]
            probability = sum(cell.probability for cell in own) / len(sides)
            conditions += [Condition(own, above, probability) for above in sides]
        return cls(feature, conditions)

    @property
    def cells(self) -> list[Cell]:
        """One of each condition."""
        return [condition.cells[0] for condition in self.conditions]

    @property
    def above(self) -> np.ndarray:
        return np.array([condition.above for condition in self.conditions])

    @property
    def probabilities(self) -> np.ndarray:
        return np.array([condition.probability for condition in self.conditions])

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest offset that there can be."""
        if period := self.feature.period:
            return -period / 2, period / 2
        standards = [self._standard(cell) for own in self.conditions for cell in own.cells]
        ends = np.array([self.feature.low, self.feature.high])
        low, high = self.feature.difference(ends, np.array([max(standards), min(standards)]))
        return float(low), float(high)

    @property
    def sds(self) -> np.ndarray:
        """Each condition's, on the feature's scale, apart from any modes."""
        sources = (cell.source for cell in self.cells)
        return np.array([own.sd / self.feature.stretch(own.mean) for own in sources])

    def density(self, offsets: np.ndarray) -> np.ndarray:
        """Each condition's density for each unit of the scale, on a new last axis."""
        return np.stack([self._density(own.cells, offsets) for own in self.conditions], axis=-1)

    def _density(self, cells: list[Cell], offsets: np.ndarray) -> np.ndarray:
        densities = []
        for cell in {cell.source.mean: cell for cell in cells}.values():
            room, values = cell.source.feature, self.feature.moved(self._standard(cell), offsets)
            values = room.near(values, room.center)
            densities.append(
                ~room.outside(values) * cell.source.density(values) * room.stretch(values)
            )
        return np.maximum(np.mean(densities, axis=0), 1e-290)

    def _standard(self, cell: Cell) -> float:
        return float(self.feature.moved(cell.source.mean, -cell.level))
