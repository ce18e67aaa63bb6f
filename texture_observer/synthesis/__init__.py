"""An image to another with the same texture statistics. torch is imported only when one is made."""

from .api import STEPS, TOLERANCE, synthesize
from .result import Synthesis

__all__ = ["STEPS", "TOLERANCE", "Synthesis", "synthesize"]
