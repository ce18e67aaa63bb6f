"""The distributions that item values are drawn from. Each owns its sampler and its density."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import BeforeValidator, Field, field_validator
from scipy.special import gammainc, gammaincinv, gammaln, ndtr, ndtri, xlogy

from ..errors import InputError
from ..files import Settings
from .feature import Feature

TRIES = 100_000
"""An ensemble that fewer than one draw in this many would give counts as impossible."""
FIX = "Widen the range, or change the mean or the SD."


@dataclass(frozen=True)
class Distribution:
    """A shape at a mean and an SD, within a feature's range.

    With several `modes`, each item is moved by one of them, picked at random.
    """

    shape: "Shape"
    feature: Feature
    mean: float
    sd: float
    modes: tuple[float, ...] = (0,)

    @property
    def total_sd(self) -> float:
        """With the modes, and before truncation."""
        return float(np.hypot(self.sd, np.std(self.modes)))

    def ensembles(self, rng: np.random.Generator, size: tuple[int, int], exact: bool) -> np.ndarray:
        """(ensembles, items). If `exact`, each ensemble has the very mean and SD."""
        return self.shape.ensembles(rng, size, self, exact)

    def density(self, values: np.ndarray) -> np.ndarray:
        assert isinstance(self.shape, SmoothShape)
        return self.shape.density(values, self)


class Shape(Settings):
    """The form of a distribution, apart from its mean and SD."""

    kind: str
    has_density: ClassVar[bool] = False

    @abstractmethod
    def ensembles(
        self, rng: np.random.Generator, size: tuple[int, int], at: Distribution, exact: bool
    ) -> np.ndarray: ...

    @property
    def label(self) -> str:
        return self.kind

    def own_sd(self, relative: bool) -> float | None:
        """The SD, or the SD over the mean, that it has if the design gives none."""
        return None


class SmoothShape(Shape):
    """Given by three functions of a variable z with a mean of 0 and an SD of 1."""

    has_density: ClassVar[bool] = True

    @abstractmethod
    def pdf(self, z: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def cdf(self, z: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def quantile(self, p: np.ndarray) -> np.ndarray: ...

    def ensembles(
        self, rng: np.random.Generator, size: tuple[int, int], at: Distribution, exact: bool
    ) -> np.ndarray:
        def draw(rows: int) -> np.ndarray:
            centers = at.mean + rng.choice(at.modes, (rows, size[1]))
            if not at.sd:
                return centers
            return centers + at.sd * self.quantile(rng.uniform(*self._ends(centers, at)))

        return _standardized(draw, size, at) if exact else draw(size[0])

    def density(self, values: np.ndarray, at: Distribution) -> np.ndarray:
        total = np.zeros(values.shape)
        for center in at.mean + np.array(at.modes):
            low, high = self._ends(center, at)
            total += self.pdf((values - center) / at.sd) / (at.sd * (high - low))
        return np.maximum(total / len(at.modes), 1e-290)

    def _ends(self, centers: np.ndarray, at: Distribution) -> tuple[np.ndarray, np.ndarray]:
        """The cumulative probability at each end of the range, where the draws are truncated."""
        low, high = at.feature.low, at.feature.high
        return self.cdf((low - centers) / at.sd), self.cdf((high - centers) / at.sd)


class Normal(SmoothShape):
    kind: Literal["normal"] = "normal"

    def pdf(self, z: np.ndarray) -> np.ndarray:
        return np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)

    def cdf(self, z: np.ndarray) -> np.ndarray:
        return ndtr(z)

    def quantile(self, p: np.ndarray) -> np.ndarray:
        return ndtri(p)


class Uniform(SmoothShape):
    kind: Literal["uniform"] = "uniform"
    WIDTH: ClassVar[float] = 12**0.5

    def pdf(self, z: np.ndarray) -> np.ndarray:
        return (abs(z) <= self.WIDTH / 2) / self.WIDTH

    def cdf(self, z: np.ndarray) -> np.ndarray:
        return np.clip(z / self.WIDTH + 0.5, 0, 1)

    def quantile(self, p: np.ndarray) -> np.ndarray:
        return (p - 0.5) * self.WIDTH


class TwoPeaked(SmoothShape):
    """Two equal Normals, each with an SD of `width` times that of the whole."""

    kind: Literal["two-peaked"]
    width: float = Field(default=0.3, ge=0.02, le=0.7)

    def pdf(self, z: np.ndarray) -> np.ndarray:
        return np.mean(Normal().pdf(self._from_peaks(z)), axis=0) / self.width

    def cdf(self, z: np.ndarray) -> np.ndarray:
        return np.mean(ndtr(self._from_peaks(z)), axis=0)

    def quantile(self, p: np.ndarray) -> np.ndarray:
        z = np.linspace(-1, 1, 4001) * (1 + 7 * self.width)
        return np.interp(p, self.cdf(z), z)

    def _from_peaks(self, z: np.ndarray) -> np.ndarray:
        peak = np.sqrt(1 - self.width**2)
        return np.array([z - peak, z + peak]) / self.width


class Skewed(SmoothShape):
    """A gamma distribution with this skewness. A negative one has its long tail below."""

    kind: Literal["skewed"]
    skew: float = Field(default=1, ge=-2, le=2)

    @field_validator("skew")
    @classmethod
    def _not_symmetric(cls, skew: float) -> float:
        if abs(skew) < 0.05:
            raise ValueError('a skew so near 0 is the "normal" distribution. Use that.')
        return skew

    @property
    def label(self) -> str:
        return f"skew {self.skew:g}"

    @property
    def order(self) -> float:
        return 4 / self.skew**2

    def pdf(self, z: np.ndarray) -> np.ndarray:
        x, k = self._gamma(z), self.order
        return (x > 0) * np.sqrt(k) * np.exp(xlogy(k - 1, x) - x - gammaln(k))

    def cdf(self, z: np.ndarray) -> np.ndarray:
        below = gammainc(self.order, self._gamma(z))
        return below if self.skew > 0 else 1 - below

    def quantile(self, p: np.ndarray) -> np.ndarray:
        return (gammaincinv(self.order, p if self.skew > 0 else 1 - p) - self.order) * self.skew / 2

    def _gamma(self, z: np.ndarray) -> np.ndarray:
        return np.maximum(self.order + 2 * z / self.skew, 0)


class Listed(Shape):
    """These values, moved to each mean and spread to each SD (n, not n − 1)."""

    kind: Literal["listed"]
    values: list[float] = Field(min_length=2, max_length=1000)

    @field_validator("values")
    @classmethod
    def _varied(cls, values: list[float]) -> list[float]:
        if min(values) == max(values):
            raise ValueError("the values are all the same. Give an SD of 0 instead.")
        return values

    @property
    def label(self) -> str:
        return "listed " + " ".join(f"{value:g}" for value in self.values)

    def own_sd(self, relative: bool) -> float:
        if relative and min(self.values) <= 0:
            raise ValueError("values that scale with the mean must all be above 0.")
        return float(np.std(self.values) / (np.mean(self.values) if relative else 1))

    def ensembles(
        self, rng: np.random.Generator, size: tuple[int, int], at: Distribution, exact: bool
    ) -> np.ndarray:
        """If `exact`, every value occurs equally often in each ensemble."""
        z = (np.array(self.values) - np.mean(self.values)) / np.std(self.values)
        values = np.add.outer(at.modes, at.mean + at.sd * z).ravel().round(12)
        if values.min() < at.feature.low or values.max() > at.feature.high:
            raise InputError(
                f"the listed values, at a mean of {at.mean:.4g}, run from {values.min():.4g} to "
                f"{values.max():.4g}, beyond {at.feature.low:g} to {at.feature.high:g}. {FIX}"
            )
        if not exact:
            return rng.choice(values, size)
        if size[1] % len(values):
            raise InputError(
                f"{size[1]} items can't show {len(values)} listed values equally often. Use a "
                f"multiple of {len(values)} items, or for one ensemble set standardize = false."
            )
        return rng.permuted(np.tile(values, (size[0], size[1] // len(values))), axis=1)


AnyShape = Annotated[
    Normal | Uniform | TwoPeaked | Skewed | Listed,
    Field(discriminator="kind"),
    BeforeValidator(lambda given: {"kind": given.lower()} if isinstance(given, str) else given),
]
"""In a design, a kind's name alone stands for that kind with its defaults."""


def _standardized(
    draw: Callable[[int], np.ndarray], size: tuple[int, int], at: Distribution
) -> np.ndarray:
    """Rows from `draw(rows)`, each rescaled to the mean and SD, and redrawn until in range."""
    (n, count), mean, low, high = size, at.mean, at.feature.low, at.feature.high
    what = f"{count} items with mean {mean:.4g} and SD {at.total_sd:.4g}"
    sd = at.total_sd if count > 1 else 0
    if not low <= mean <= high or sd**2 * (count - 1) > count * (high - mean) * (mean - low):
        raise InputError(f"{what} can't all lie between {low:g} and {high:g}. {FIX}")
    if sd == 0:
        return np.full(size, float(mean))
    kept, found, tried = [], 0, 0
    while found < n:
        if tried > TRIES * (found + 3) or (not found and tried * count > 100 * TRIES):
            raise InputError(f"{what} almost never all lie between {low:g} and {high:g}. {FIX}")
        raw = draw(min(max(2 * n, tried, 64), 2**20 // count))
        raw -= raw.mean(axis=1, keepdims=True)
        with np.errstate(all="ignore"):  # items that all took one mode have no SD, and are redrawn
            values = mean + raw * (sd / raw.std(axis=1, ddof=1, keepdims=True))
        kept.append(values[(values.min(axis=1) >= low) & (values.max(axis=1) <= high)])
        found, tried = found + len(kept[-1]), tried + len(raw)
    return np.concatenate(kept)[:n]
