"""Trials to a feature matrix: render or load, pool, measure, cache."""

from .encoders import Encoder, FunctionEncoder, TextureEncoder
from .extractor import Extractor, Features
from .image_files import FileStatistics, measure_files
from .network import NetworkEncoder
from .pixels import Pixels

__all__ = [
    "Encoder",
    "Extractor",
    "Features",
    "FileStatistics",
    "FunctionEncoder",
    "NetworkEncoder",
    "Pixels",
    "TextureEncoder",
    "measure_files",
]
