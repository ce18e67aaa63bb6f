"""A panel's pixels: one ensemble, drawn or read from a file."""

from functools import cached_property

import numpy as np

from ..design import Design
from ..files import decode_image, gray, read_bytes
from ..images import Renderer
from ..tasks import Panel


class Pixels:
    """As (height, width, channels) on the 0–255 scale.

    What an observer sees has 3 channels if it sees `colors`, and is the monitor's `light` or not.
    """

    def __init__(self, design: Design, colors: bool = False, light: bool = True) -> None:
        self.design, self.colors, self.light = design, colors, light
        self.background = self._as_seen(design.display.background_levels[None, None])[0, 0]

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.design)

    def in_file(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """The levels that a file has. `data` is the file, if already read."""
        if isinstance(panel.source, bytes):
            return self._renderer.screen([panel])
        behind = float(gray(self.design.display.background_levels))
        levels = decode_image(
            data or read_bytes(panel.source), str(panel.source), behind, self.colors
        )
        if panel.half is not None:
            width = max(1, levels.shape[1] // 2)
            levels = levels[:, -width:] if panel.half else levels[:, :width]
        return np.atleast_3d(levels)

    def seen(self, panel: Panel, data: bytes | None = None) -> np.ndarray:
        """Of a drawn panel, only the pixels round its items need converting."""
        levels = self.in_file(panel, data)
        if not isinstance(panel.source, bytes):
            return self._as_seen(levels)
        planes = np.empty((len(self.background), *levels.shape[:2]), np.float32)
        planes[:] = self.background[:, None, None]
        seen = np.moveaxis(planes, 0, -1)  # each channel is pooled apart, and so lies together
        for box in self._renderer.boxes(panel):
            seen[box] = self._as_seen(levels[box])
        return seen

    def _as_seen(self, levels: np.ndarray) -> np.ndarray:
        light = self.design.display.light(levels) if self.light else levels
        if not self.colors:
            return gray(light)[..., None]
        return np.broadcast_to(light, (*light.shape[:2], 3)).astype(np.float32)
