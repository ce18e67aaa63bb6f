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
        self.background = float(gray(np.rint(255 * np.atleast_1d(design.display.background))))

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.design)

    def colors(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """(height, width, channels) on the 0–255 scale. `data` is the file, if already read."""
        if isinstance(panel.source, bytes):
            return self._renderer.draw(np.frombuffer(panel.source).reshape(-1, 4))
        levels = decode_image(data or read_bytes(panel.source), str(panel.source), self.background)
        if panel.half is not None:
            width = max(1, levels.shape[1] // 2)
            levels = levels[:, -width:] if panel.half else levels[:, :width]
        return levels[..., None]

    def levels(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        return gray(self.colors(panel, data))
