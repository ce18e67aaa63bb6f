"""What is asked on a trial. One file a task, and one for the columns that describe its trials."""

from .adjustment import Adjusting
from .base import Task
from .boundary import AgainstBoundary
from .columns import Columns, trial_ids
from .own_images import OwnImages
from .panels import Panel, View
from .probe import AgainstProbe
from .registry import COLUMNS, columns_of, make_trials, task_of, training_trials
from .two_ensembles import TwoEnsembles

__all__ = [
    "COLUMNS",
    "Adjusting",
    "AgainstBoundary",
    "AgainstProbe",
    "Columns",
    "OwnImages",
    "Panel",
    "Task",
    "TwoEnsembles",
    "View",
    "columns_of",
    "make_trials",
    "task_of",
    "training_trials",
    "trial_ids",
]
