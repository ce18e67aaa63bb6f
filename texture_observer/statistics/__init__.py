"""Pixels to texture statistics. torch is imported only when something is measured."""

from .api import texture_statistics
from .engine import Engine
from .layout import FAMILIES, SUBSETS, Pyramid
from .result import TextureStatistics

__all__ = ["FAMILIES", "SUBSETS", "Engine", "Pyramid", "TextureStatistics", "texture_statistics"]
