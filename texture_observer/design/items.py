"""The kinds of item. Each item has a value, which is judged, and an `extra`, which is not."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from ..errors import InputError
from ..files import Settings

Fraction = Annotated[float, Field(ge=0, le=1)]
Color = Fraction | tuple[Fraction, Fraction, Fraction]
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")


class Disc(Settings):
    """The value is the diameter. `extra` is the gray level if random, or seeds the noise."""

    kind: Literal["disc"]
    color: Color = 1.0
    outline: NonNegativeFloat = 0
    fill: Literal["solid", "random", "noise"] = "solid"
    luminances: tuple[Fraction, Fraction] = (0.25, 1.0)


class Ellipse(Settings):
    """The value is the long axis, and `extra` the angle, as a fraction of 180°."""

    kind: Literal["ellipse"]
    color: Color = 1.0
    outline: NonNegativeFloat = 0
    aspect: float = Field(default=2, ge=1)


class Grating(Settings):
    """The value is the orientation in degrees clockwise from the reference, `extra` the phase."""

    kind: Literal["grating"]
    size: PositiveFloat
    wavelength: PositiveFloat
    contrast: Fraction = 1
    reference: float | Literal["variable"] = 0


class Superellipse(Settings):
    """The value is the shape or the color, from 0 to 1. `extra` sets the other of the two."""

    kind: Literal["superellipse"]
    size: PositiveFloat
    judge: Literal["shape", "color"]
    unjudged: tuple[Fraction, Fraction] = (0.25, 0.75)

    @property
    def extent(self) -> float:
        """The diagonal of the square that has the area of a disc `size` wide."""
        return self.size * math.sqrt(math.pi / 2)


class Picture(Settings):
    """The value, 0 or 1, picks one of two labels, and `extra` an identity: IDENTITY_LABEL.png."""

    kind: Literal["picture"]
    size: tuple[PositiveFloat, PositiveFloat]
    labels: tuple[str, str]
    folder: Path | None = None
    training_share: float = Field(default=0.5, gt=0, lt=1)

    def files(self) -> list[tuple[Path, Path]]:
        """The two pictures of each identity, in order of name."""
        names = " and ".join(f"NAME_{label}.png" for label in self.labels)
        if self.folder is None or not self.folder.is_dir():
            given = f"{self.folder} is not a folder" if self.folder else "no folder is set"
            raise InputError(
                f"items.folder: {given}. Give one that holds {names} for each person: "
                "--set items.folder=PATH"
            )
        found = {
            path.stem.casefold(): path
            for path in sorted(self.folder.iterdir())
            if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")
        }
        first, second = (f"_{label.casefold()}" for label in self.labels)
        people = {s.removesuffix(end) for s in found for end in (first, second) if s.endswith(end)}
        for name in sorted(people):
            if name + first not in found or name + second not in found:
                raise InputError(f"{self.folder}: '{name}' needs both {names}.")
        return [(found[name + first], found[name + second]) for name in sorted(people)]


Items = Annotated[Disc | Ellipse | Grating | Superellipse | Picture, Field(discriminator="kind")]
