"""Tests over participants."""

import numpy as np
from scipy.special import stdtr


def mean_and_error(values: np.ndarray) -> tuple[float, float]:
    """The mean and its standard error, which one value doesn't have."""
    if len(values) < 2:
        return float(values[0]) if len(values) else np.nan, np.nan
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))


def shift_tests(shifts: np.ndarray, observer: float, margin: float) -> dict[str, object]:
    """People's shifts against an observer's: Cain & Cain's t test, and a TOST of equivalence."""
    mean, error = mean_and_error(shifts)
    difference, df = mean - observer, len(shifts) - 1
    t = p = equivalence = np.nan
    verdict = "can't be tested"
    if error > 0 and np.isfinite(difference):
        t = difference / error
        p, equivalence = 2 * stdtr(df, -abs(t)), stdtr(df, (abs(difference) - margin) / error)
        verdict = {
            (True, False): "different",
            (False, True): "equivalent",
            (True, True): "different, but within the margin",
            (False, False): "undecided",
        }[p < 0.05, equivalence < 0.05]
    numbers = {"difference": difference, "se": error, "t": t, "df": max(df, 0), "p": p}
    return {**numbers, "margin": margin, "p_equivalence": equivalence, "verdict": verdict}
