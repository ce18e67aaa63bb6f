"""Trials to a feature matrix: render or load, pool, measure, cache."""

from .extractor import Extractor, Features
from .image_files import FileStatistics, measure_files
from .panels import Panels

__all__ = ["Extractor", "Features", "FileStatistics", "Panels", "measure_files"]
