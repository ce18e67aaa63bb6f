"""Numbers and tables as text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..analysis import Condition

SMALL = ("weight", "contrast", "averaging", "excess", "se", "kappa", "gain", "width", "noise")
"""How the names of columns begin that get three digits, whatever their size."""
PLAIN = ("trials", "people", "df", "mean", "sd", "beta", "k", "value")
"""The whole names of others that do."""
SUMS = ("log_likelihood", "aic", "deviance", "statistic", "adjusted")
"""How the names of those end that get one decimal. The rest get three."""
P_VALUES = ("p", "p_best", "p_uncorrected", "p_equivalence", "deviance_p")
ROUND_OFF = 1e-8


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Text for every cell. Columns with nothing in them are dropped."""
    text = pd.DataFrame({name: [_cell(name, value) for value in table[name]] for name in table})
    return text.loc[:, (text != "").any()]


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if np.isnan(value):
        return ""
    if np.isinf(value):
        return "∞" if value > 0 else "−∞"
    if column in P_VALUES and value < 0.001:
        return "<0.001"
    if column.startswith(SMALL) or column in PLAIN:
        form = ".0f" if abs(value) >= 1000 else ".3g"
        value = value if abs(value) > ROUND_OFF else 0.0
    else:
        form = ".1f" if column.endswith(SUMS) else ".3f"
    return f"{value:z{form}}".replace("-", "−")


def number(value: float) -> str:
    """For a sentence: two decimals, or more if they are needed to show two digits."""
    return (f"{value:z.2f}" if abs(value) >= 0.1 or not value else f"{value:z#.2g}").replace(
        "-", "−"
    )


def with_interval(value: float, low: float, high: float) -> str:
    ends = f" ({number(low)} to {number(high)})" if np.isfinite(high - low) else ""
    return number(value) + ends


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def listed(names: Iterable[object], most: int = 8) -> str:
    words = list(map(str, names))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(condition: Condition) -> str:
    return ", ".join(f"{column} = {value}" for column, value in condition)
