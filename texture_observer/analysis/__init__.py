"""Choices or probabilities to curves, shifts, weights and tests, alike for people and models."""

from .curves import CurveAnalysis, Curves
from .estimate import Estimate, Interval
from .protocol import GROUP, Analysis, Outcomes, accuracy
from .psychometric import fit_psychometric
from .section import Condition, Section
from .shifts import ShiftAnalysis, Shifts
from .weights import WeightAnalysis, Weights

__all__ = [
    "GROUP",
    "Analysis",
    "Condition",
    "CurveAnalysis",
    "Curves",
    "Estimate",
    "Interval",
    "Outcomes",
    "Section",
    "ShiftAnalysis",
    "Shifts",
    "WeightAnalysis",
    "Weights",
    "accuracy",
    "fit_psychometric",
]
