"""A validated experiment description, and the trials that it makes."""

from .columns import SIDES, stimulus_columns, trials_from_table, trials_to_table
from .generate import make_trials, matching_trials, training_trials
from .loading import is_unchanged_preset, load_design, preset_names, preset_text
from .placement import place
from .schema import Design
from .trials import Trials

__all__ = [
    "SIDES",
    "Design",
    "Trials",
    "is_unchanged_preset",
    "load_design",
    "make_trials",
    "matching_trials",
    "place",
    "preset_names",
    "preset_text",
    "stimulus_columns",
    "training_trials",
    "trials_from_table",
    "trials_to_table",
]
