"""Where items go. Positions are (x, y) from a panel's top left corner, in the design's units."""

from typing import Annotated

from pydantic import Field

from .base import Footprint
from .scatter import Scatter
from .slots import Center, Grid, Ring, Spots

AnyLayout = Annotated[Spots | Grid | Ring | Center | Scatter, Field(discriminator="kind")]

__all__ = ["AnyLayout", "Footprint"]
