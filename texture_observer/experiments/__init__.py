"""Whole experiments, each a short composition of the earlier stages that gives a `Result`."""

from .compare import compare
from .people import psychometric
from .power import power
from .result import Display, Result
from .run import run
from .sweep import sweep

__all__ = ["Display", "Result", "compare", "power", "psychometric", "run", "sweep"]
