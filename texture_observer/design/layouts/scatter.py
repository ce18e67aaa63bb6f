"""Random scatter, without overlap."""

from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat

from ...errors import InputError
from .base import Footprint, Layout, Size

DENSEST = 0.7
"""No random packing of discs covers more of a panel than this."""
CANDIDATES = 32
"""The positions that are tried at a time for each item."""
MOST_ROUNDS = 40
"""Of candidates for one item, before its ensemble is begun again."""
MOST_RESTARTS = 12


class Scatter(Layout):
    """Anywhere, without overlap. The lengths are kept free between edges, not centers."""

    kind: Literal["scatter"]
    spacing: NonNegativeFloat = 0
    """Between items."""
    margin: NonNegativeFloat = 0
    """Inside the panel's border."""
    clear: NonNegativeFloat = 0
    """The radius round the panel's center."""

    def check(self, count: int, panel: Size, items: Footprint) -> None:
        if max(items.largest) + 2 * self.margin > min(panel):
            raise InputError(
                f"layout: items up to {max(items.largest):g} wide would leave the display. Reduce "
                "their size or the margin."
            )
        self._check_density(np.full((1, count), min(items.smallest)), panel)

    def least_eccentricity(self, count: int, panel: Size, diameter: float) -> float:
        return self.clear + diameter / 2 if self.clear else 0

    def draw(self, rng: np.random.Generator, diameters: np.ndarray, panel: Size) -> np.ndarray:
        """The largest go first, since they are the hardest to fit in."""
        self._check_density(diameters, panel)
        order = np.argsort(-diameters, axis=1, kind="stable")
        radii = np.take_along_axis(diameters, order, axis=1) / 2
        most = max(1, 2**15 // radii.shape[1])
        # The most crowded ensemble is tried alone first, so that a refusal comes quickly.
        self._packed(rng, radii[[(radii**2).sum(axis=1).argmax()]], panel)
        parts = [self._packed(rng, radii[i : i + most], panel) for i in range(0, len(radii), most)]
        return np.take_along_axis(np.concatenate(parts), np.argsort(order)[..., None], axis=1)

    def _packed(self, rng: np.random.Generator, radii: np.ndarray, panel: Size) -> np.ndarray:
        positions = np.full((*radii.shape, 2), np.nan)
        for _ in range(MOST_RESTARTS):
            rows = np.flatnonzero(np.isnan(positions[:, -1, 0]))
            for item in range(radii.shape[1]):
                rows = self._add_item(rng, positions[:, : item + 1], radii, rows, panel)
            if not np.isnan(positions[:, -1]).any():
                return positions
        raise self._too_crowded(2 * radii[np.isnan(positions[:, -1, 0])][0], panel)

    def _add_item(
        self,
        rng: np.random.Generator,
        positions: np.ndarray,
        radii: np.ndarray,
        rows: np.ndarray,
        panel: Size,
    ) -> np.ndarray:
        """Fill in the last item of these rows of `positions`. Returns those where it found room."""
        item, waiting, size = positions.shape[1] - 1, rows, np.array(panel)
        for attempt in range(MOST_ROUNDS):
            if not len(waiting):
                break
            radius = radii[waiting, item, None]
            inset = (radius + self.margin)[..., None]
            tried = inset + (size - 2 * inset) * rng.random(
                (len(waiting), CANDIDATES if attempt else 2, 2)
            )
            apart = tried[:, :, None] - positions[waiting, None, :item]
            least = (radius + radii[waiting, :item] + self.spacing)[:, None]
            free = (apart[..., 0] ** 2 + apart[..., 1] ** 2 >= least**2).all(axis=2)
            if self.clear:
                free &= np.linalg.norm(tried - size / 2, axis=2) >= self.clear + radius
            found = free.any(axis=1)
            positions[waiting[found], item] = tried[found, free[found].argmax(axis=1)]
            waiting = waiting[~found]
        return np.setdiff1d(rows, waiting)

    def _check_density(self, diameters: np.ndarray, panel: Size) -> None:
        shares = self._covered(diameters, panel)
        if diameters.shape[1] > 1 and shares.max() > DENSEST:
            raise self._too_crowded(diameters[shares.argmax()], panel)

    def _covered(self, diameters: np.ndarray, panel: Size) -> np.ndarray:
        room = np.prod(np.array(panel) - 2 * self.margin + self.spacing)
        return np.pi / 4 * ((diameters + self.spacing) ** 2).sum(axis=-1) / room

    def _too_crowded(self, diameters: np.ndarray, panel: Size) -> InputError:
        return InputError(
            f"layout: {len(diameters)} items about {diameters.mean():.3g} wide can't be scattered "
            "without overlap: with their spacing they cover "
            f"{self._covered(diameters, panel):.0%} of the display. Use fewer or smaller items, "
            "less spacing or clear, or a larger display."
        )
