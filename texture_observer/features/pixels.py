"""A panel's pixels: one ensemble, drawn or read from a file."""

from functools import cached_property

import numpy as np

from ..design import Design
from ..files import decode_image, gray, read_bytes
from ..images import Renderer
from ..tasks import Panel


class Pixels:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.background = float(gray(design.display.light(design.display.background_levels)))

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.design)

    def colors(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """(height, width, channels) as a file has them. `data` is the file, if already read."""
        if isinstance(panel.source, bytes):
            return self._renderer.screen([panel])
        behind = float(gray(self.design.display.background_levels))
        levels = decode_image(data or read_bytes(panel.source), str(panel.source), behind)
        if panel.half is not None:
            width = max(1, levels.shape[1] // 2)
            levels = levels[:, -width:] if panel.half else levels[:, :width]
        return levels[..., None]

    def levels(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """The light that reaches the eye, in gray, on the 0–255 scale."""
        return gray(self.design.display.light(self.colors(panel, data)))
