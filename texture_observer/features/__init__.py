"""Trials to a feature matrix: render or load, pool, measure, cache."""

from .extractor import Extractor, Features
from .image_files import FileStatistics, measure_files
from .pixels import Pixels

__all__ = ["Extractor", "Features", "FileStatistics", "Pixels", "measure_files"]
