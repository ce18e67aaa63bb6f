"""A user's pictures, such as faces, each of which comes in two versions."""

from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from ...errors import InputError
from ...files import IMAGE_SUFFIXES
from ..distributions import Distribution
from .base import Extent, Item, Paint, Patch


class Picture(Item):
    """The value, 0 or 1, picks one of two labels, and `extra` an identity: IDENTITY_LABEL.png."""

    rounded: ClassVar[bool] = False

    kind: Literal["picture"]
    size: tuple[PositiveFloat, PositiveFloat]
    labels: tuple[str, str]
    folder: Path | None = None
    training_share: float = Field(default=0.5, gt=0, lt=1)

    @property
    def quantity(self) -> str:
        return "share"

    def extent(self, value: float) -> Extent:
        return self.size

    def check_task(self, table: str) -> None:
        if table != "comparison":
            raise ValueError("a share of pictures can only be judged in a [comparison].")

    def draw_values(
        self, rng: np.random.Generator, size: tuple[int, int], source: Distribution
    ) -> np.ndarray:
        (n, count), mean = size, source.mean
        if mean > 1 or abs(mean * count - round(mean * count)) > 0.01:
            raise InputError(f"a share of {mean:g} is no whole number of {count} pictures.")
        return np.tile(np.arange(count) < round(mean * count), (n, 1))

    def draw_extra(
        self, rng: np.random.Generator, shape: tuple[int, ...], training: np.ndarray
    ) -> np.ndarray:
        """Who is in each crowd: nobody twice, and nobody in both training and tested trials."""
        people, crowd = len(self.files()) // 2, shape[2]
        split = round(people * self.training_share)
        if min(split, people - split) < crowd:
            raise InputError(
                f"{self.folder}: crowds of {crowd} need that many people for training and as many "
                f"others for testing, but there are {split} and {people - split}. Add pictures."
            )
        priority = rng.random((*shape[:2], people))
        priority += (np.arange(people) < split) != training.reshape(-1, 1, 1)
        return np.argsort(priority, axis=2)[..., :crowd].astype(float)

    def files(self) -> list[Path]:
        """The two pictures of each identity in turn, in order of name."""
        names = " and ".join(f"NAME_{label}.png" for label in self.labels)
        if self.folder is None or not self.folder.is_dir():
            given = f"{self.folder} is not a folder" if self.folder else "no folder is set"
            raise InputError(
                f"items.folder: {given}. Give one that holds {names} for each "
                "person: --set items.folder=PATH"
            )
        found = {
            path.stem.casefold(): path
            for path in sorted(self.folder.iterdir())
            if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")
        }
        ends = [f"_{label.casefold()}" for label in self.labels]
        people = sorted({s.removesuffix(end) for s in found for end in ends if s.endswith(end)})
        for person in people:
            if any(person + end not in found for end in ends):
                raise InputError(f"{self.folder}: '{person}' needs both {names}.")
        return [found[person + end] for person in people for end in ends]

    def paint(self, patch: Patch, value: float, extra: float) -> Paint:
        picture = patch.picture(2 * round(extra) + round(value))
        rows = np.floor(patch.y[:-1] + 0.5 + picture.shape[0] / 2).astype(int)
        columns = np.floor(patch.x[:-1] + 0.5 + picture.shape[1] / 2).astype(int)
        inside = np.outer(rows // picture.shape[0] == 0, columns // picture.shape[1] == 0)
        return inside, picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip")[..., None]
