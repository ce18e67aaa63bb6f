"""The tables of a design that state its task. A design has exactly one."""

from .base import TaskSettings
from .comparison import Comparison
from .images import ImageTable
from .one_ensemble import Cell, Ensemble, OneEnsemble

__all__ = ["Cell", "Comparison", "Ensemble", "ImageTable", "OneEnsemble", "TaskSettings"]
