"""Choices or probabilities to curves, shifts, weights and tests, alike for people and models."""

from .adjustments import AdjustmentAnalysis, Adjustments
from .curves import CurveAnalysis, Curves
from .estimate import Estimate, Interval
from .groupings import Grouping
from .protocol import GROUP, Analysis, Outcomes, accuracy
from .pses import PseAnalysis, Pses
from .psychometric import fit_psychometric
from .section import Condition, Section
from .shifts import ShiftAnalysis, Shifts
from .weights import WeightAnalysis, Weights

__all__ = [
    "GROUP",
    "AdjustmentAnalysis",
    "Adjustments",
    "Analysis",
    "Condition",
    "CurveAnalysis",
    "Curves",
    "Estimate",
    "Grouping",
    "Interval",
    "Outcomes",
    "PseAnalysis",
    "Pses",
    "Section",
    "ShiftAnalysis",
    "Shifts",
    "WeightAnalysis",
    "Weights",
    "accuracy",
    "fit_psychometric",
]
