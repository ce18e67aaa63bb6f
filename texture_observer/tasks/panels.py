"""What is on the screen, before any pixel is drawn or read."""

from pathlib import Path
from typing import NamedTuple

CENTER = 0.5


class Panel(NamedTuple):
    """Enough to get one ensemble's pixels, or one frame's. Equal panels are measured once."""

    source: bytes | Path
    """The item rows to draw, or an image file."""
    half: int | None = None
    """The half of a screenshot, if the file shows both ensembles."""
    fixation: float = CENTER
    """Where the eyes are, across the panel's width."""


View = tuple[Panel, ...]
"""One ensemble or probe: a single panel, or a panel for each item of a sequence."""
BLANK = Panel(b"")
