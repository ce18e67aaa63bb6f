"""The tables of a design that state its task. A design has exactly one."""

from .base import TaskSettings
from .comparison import Comparison
from .estimation import Adjustment, Estimation, Probe
from .images import ImageTable
from .one_ensemble import Cell, Ensemble, OneEnsemble

__all__ = [
    "Adjustment",
    "Cell",
    "Comparison",
    "Ensemble",
    "Estimation",
    "ImageTable",
    "OneEnsemble",
    "Probe",
    "TaskSettings",
]
