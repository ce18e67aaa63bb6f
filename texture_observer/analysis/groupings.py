"""Ways to sort an ensemble's items into the predictors of a regression.

Every ensemble counts as one of `count` items, so that plain averaging gives equal weights however
set sizes are mixed.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..design import Trials

BINS = 8
BANDS = 4
MOST_PLACES = 16
RARE = 0.05
"""A set size that fewer of the trials have is too rare to give each of its items a weight."""


@dataclass(frozen=True, eq=False)
class Grouping(ABC):
    name: ClassVar[str]
    relative: ClassVar[bool] = False
    """Whether its contrast is of weights that are scaled to a mean of 1."""
    count: int

    @abstractmethod
    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        """(trials, ensembles, weights), from offsets (trials, ensembles, items)."""

    def usable(self, offsets: np.ndarray) -> np.ndarray:
        return np.ones(len(offsets), bool)

    @property
    def centers(self) -> np.ndarray:
        """Where each weight lies on its axis."""
        return np.arange(self.count) + 1

    @property
    def details(self) -> dict[str, np.ndarray]:
        """More columns that describe the weights."""
        return {}

    @property
    def sides(self) -> np.ndarray:
        """The contrast is the mean of the weights marked 1, minus that of those marked −1."""
        count = len(self.centers)
        return np.where(abs(np.arange(count) - (count - 1) / 2) < count / 4, 1, -1)

    def _stretched(self, offsets: np.ndarray) -> np.ndarray:
        """A shorter row's items each fill several positions, and a longer one's share them."""
        counts = np.isfinite(offsets).sum(axis=2)
        stretched = np.empty((*counts.shape, self.count))
        for n in np.unique(counts):
            stretched[counts == n] = offsets[counts == n, :n] @ equal_shares(n, self.count)
        return stretched

    def _sums(self, offsets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        sums = [np.nansum(offsets * (groups == i), axis=2) for i in range(len(self.centers))]
        return np.stack(sums, axis=2) * (self.count / np.isfinite(offsets).sum(axis=2))[..., None]


class ByRank(Grouping):
    """From the lowest value to the highest. The contrast is the middle half against the rest."""

    name = "rank"

    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        return self._stretched(np.sort(offsets, axis=2))


class ByOrder(Grouping):
    """From the first item of a sequence to the last. The contrast is late against early."""

    name, relative = "order", True

    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        return self._stretched(offsets)

    @property
    def sides(self) -> np.ndarray:
        return np.sign(self.centers - self.centers.mean())


@dataclass(frozen=True, eq=False)
class ByBin(Grouping):
    """By value, over ±`span`. The contrast is the middle half against the rest."""

    name = "bin"
    span: float
    open_ended: bool = False
    """Whether the outer bins take the items beyond them. If not, such trials can't be used."""
    from_mean: bool = False
    """Whether values are measured from the ensemble's own mean, rather than from the standard."""

    @property
    def edges(self) -> np.ndarray:
        return np.linspace(-1, 1, BINS + 1) * self.span

    @property
    def centers(self) -> np.ndarray:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def distances(self, offsets: np.ndarray) -> np.ndarray:
        return offsets - np.nanmean(offsets, axis=2, keepdims=True) if self.from_mean else offsets

    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        return self._sums(offsets, np.digitize(self.distances(offsets), self.edges[1:-1]))

    def usable(self, offsets: np.ndarray) -> np.ndarray:
        return (np.nanmax(abs(self.distances(offsets)), axis=(1, 2)) <= self.span) | self.open_ended


@dataclass(frozen=True, eq=False)
class ByPlace(Grouping):
    """By a few fixed places, clockwise from the top. The contrast is near against far."""

    name, relative = "place", True
    places: np.ndarray
    fixation: tuple[float, float]

    @property
    def centers(self) -> np.ndarray:
        return np.arange(len(self.places)) + 1

    @property
    def details(self) -> dict[str, np.ndarray]:
        return {"x": self.places[:, 0], "y": self.places[:, 1]}

    @property
    def sides(self) -> np.ndarray:
        """None is nearer than another on a ring, though its positions be rounded."""
        distances = np.hypot(*(self.places - self.fixation).T)
        return -np.sign(np.trunc((distances / distances.mean() - 1) * 50))

    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        return self._sums(offsets, _nearest(trials, self.places)[0])


@dataclass(frozen=True, eq=False)
class ByEccentricity(Grouping):
    """By bands round fixation, which hold equally many items. The contrast is near against far."""

    name, relative = "place", True
    quantiles: np.ndarray
    """Those of the items' distances: the bands' middles, with their edges between them."""
    fixation: tuple[float, float]

    @property
    def centers(self) -> np.ndarray:
        return self.quantiles[::2]

    @property
    def sides(self) -> np.ndarray:
        return np.sign((BANDS - 1) / 2 - np.arange(BANDS))

    def predictors(self, offsets: np.ndarray, trials: Trials) -> np.ndarray:
        return self._sums(
            offsets, np.digitize(_distances(trials, self.fixation), self.quantiles[1::2])
        )


def by_place(
    count: int, trials: Trials, fixation: tuple[float, float], slots: np.ndarray, jitter: float
) -> list[Grouping]:
    """By the layout's places if the items are at them, else by their own, else by eccentricity.

    Nothing, if all the items are at one place.
    """
    assert trials.x is not None and trials.y is not None
    places = slots
    if not 0 < len(slots) <= MOST_PLACES or _nearest(trials, slots)[1] > jitter + 1e-5:
        points = np.unique((trials.x + 1j * trials.y)[np.isfinite(trials.x)].round(6))
        places = np.c_[points.real, points.imag]
    if len(places) > MOST_PLACES:
        shares = np.arange(1, 2 * BANDS) / (2 * BANDS)
        return [
            ByEccentricity(count, np.nanquantile(_distances(trials, fixation), shares), fixation)
        ]
    across, down = (places - fixation).T
    order = np.lexsort([np.hypot(across, down), (np.arctan2(across, -down) + 1e-3) % (2 * np.pi)])
    return [ByPlace(count, places[order], fixation)] if len(places) > 1 else []


def usual_count(values: np.ndarray) -> int:
    """The largest set size that is not rare."""
    counts = np.isfinite(values).sum(axis=2)
    return int(np.quantile(counts, 1 - RARE, method="higher"))


def equal_shares(count: int, shares: int) -> np.ndarray:
    """The matrix that takes a row of `count` values to the means of its equal shares."""
    edges, ranks = np.linspace(0, count, shares + 1), np.arange(count)[:, None]
    overlap = np.clip(np.minimum(ranks + 1, edges[1:]) - np.maximum(ranks, edges[:-1]), 0, None)
    return overlap * (shares / count)


def _distances(trials: Trials, point: tuple[float, float]) -> np.ndarray:
    assert trials.x is not None and trials.y is not None
    return np.hypot(trials.x - point[0], trials.y - point[1])


def _nearest(trials: Trials, places: np.ndarray) -> tuple[np.ndarray, float]:
    """Each item's nearest place, and the most that any lies from it along either axis."""
    assert trials.x is not None and trials.y is not None
    index, least = np.zeros(trials.x.shape, int), np.full(trials.x.shape, np.inf)
    for i, (x, y) in enumerate(places):
        distance = np.maximum(abs(trials.x - x), abs(trials.y - y))
        index[distance < least], least = i, np.minimum(least, distance)
    return index, float(np.nanmax(least))
