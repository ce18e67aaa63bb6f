"""Which statistics there are: the pyramid's settings, the families, their shapes and names."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..errors import InputError, unknown

FAMILIES = (
    "pixelStats",
    "pixelLPStats",
    "autoCorrReal",
    "autoCorrMag",
    "magMeans",
    "cousinMagCorr",
    "parentMagCorr",
    "cousinRealCorr",
    "parentRealCorr",
    "varianceHPR",
)
SUBSETS = {"full": FAMILIES, "cov": FAMILIES[:3], "lum": FAMILIES[:2]}

Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Pyramid:
    """The settings of the steerable pyramid, and the width of its autocovariances."""

    scales: int = 4
    orientations: int = 4
    neighborhood: int = 9

    def __post_init__(self) -> None:
        if not 1 <= self.scales <= 8:
            raise InputError(f"scales must be from 1 to 8, not {self.scales}.")
        if not 3 <= self.orientations <= 16:
            raise InputError(f"orientations must be from 3 to 16, not {self.orientations}.")
        if self.neighborhood % 2 == 0 or not 1 <= self.neighborhood <= 31:
            raise InputError(f"neighborhood must be odd, from 1 to 31, not {self.neighborhood}.")

    @property
    def multiple(self) -> int:
        """What an image's height and width must be multiples of."""
        return int(2 ** (self.scales + 1))

    def check_size(self, height: int, width: int) -> None:
        if height % self.multiple or width % self.multiple or not height * width:
            raise InputError(
                f"with {self.scales} scales, height and width must be multiples of "
                f"{self.multiple}, not {height}×{width}. Crop or resize, or use fewer scales."
            )

    def shapes(self, subset: str = "full") -> Shapes:
        """The shape of each family in a subset, as in the original MATLAB analysis."""
        if subset not in SUBSETS:
            raise InputError(unknown("subset", subset, SUBSETS))
        n, k, m = self.scales, self.orientations, self.neighborhood
        shapes: list[tuple[int, ...]] = [
            (6,),
            (n + 1, 2),
            (m, m, n + 1),
            (m, m, n, k),
            (n * k + 2,),
            (k, k, n + 1),
            (k, k, n),
            (2 * k, 2 * k, n + 1),
            (2 * k, 2 * k, n),
            (1,),
        ]
        return dict(zip(SUBSETS[subset], shapes, strict=False))


@cache
def entry_names(family: str, shape: tuple[int, ...]) -> list[str]:
    """A label for each entry of a family, row-major: ``autoCorrReal[0,3,2]``."""
    return [f"{family}[{','.join(map(str, index))}]" for index in np.ndindex(shape)]


def entry_groups(shape: tuple[int, ...]) -> np.ndarray:
    """For each entry, a number that it shares with those of the same units and scale."""
    if len(shape) < 3:
        return np.arange(np.prod(shape))
    return np.indices(shape)[2].ravel()
