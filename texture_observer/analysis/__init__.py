"""Choices or probabilities to curves, shifts, weights and tests, alike for people and models."""

from .estimate import Estimate, Interval
from .inference import mean_and_error, shift_tests
from .psychometric import fit_psychometric
from .tables import accuracy, curve_tables, shift_row
from .weighting import weighting_tables

__all__ = [
    "Estimate",
    "Interval",
    "accuracy",
    "curve_tables",
    "fit_psychometric",
    "mean_and_error",
    "shift_row",
    "shift_tests",
    "weighting_tables",
]
