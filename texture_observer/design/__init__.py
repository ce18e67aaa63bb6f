"""A validated description of an experiment, and the type of its trials."""

from .loading import is_unchanged_preset, load_design, preset_names, preset_text
from .placement import frame_rows, place
from .schema import Design
from .trials import Trials

__all__ = [
    "Design",
    "Trials",
    "frame_rows",
    "is_unchanged_preset",
    "load_design",
    "place",
    "preset_names",
    "preset_text",
]
