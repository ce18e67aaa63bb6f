"""The kinds of item. Each owns its extent, its random attribute and its painting."""

from typing import Annotated

from pydantic import Field

from .base import Item, Patch
from .disc import Disc
from .ellipse import Ellipse
from .gabor import Gabor
from .grating import Grating
from .hue import Hue
from .picture import Picture
from .squircle import Squircle
from .superellipse import Superellipse

Items = Annotated[
    Disc | Ellipse | Grating | Gabor | Hue | Superellipse | Squircle | Picture,
    Field(discriminator="kind"),
]

__all__ = ["Item", "Items", "Patch"]
