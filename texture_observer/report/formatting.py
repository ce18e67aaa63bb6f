"""Numbers and tables as text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..analysis import Condition

SMALL = ("weight", "contrast", "averaging", "excess", "se", "kappa", "gain", "width", "noise")
ROUND_OFF = 1e-8
SUMS = ("log_likelihood", "aic", "deviance", "statistic")


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Text for every cell. Columns with nothing in them are dropped."""

    def cell(name: str, value: object) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        if np.isnan(value):
            return ""
        if np.isinf(value):
            return "∞" if value > 0 else "−∞"
        if (
            name in ("p", "p_best", "p_uncorrected", "p_equivalence", "deviance_p")
            and value < 0.001
        ):
            return "<0.001"
        if name.startswith(SMALL) or name in (
            "trials",
            "people",
            "df",
            "mean",
            "sd",
            "beta",
            "k",
            "value",
        ):
            text = (
                f"{value:.0f}" if abs(value) >= 1000 else f"{value * (abs(value) > ROUND_OFF):z.3g}"
            )
        else:
            text = f"{value:z.1f}" if name.endswith(SUMS) else f"{value:z.3f}"
        return text.replace("-", "−")

    text = pd.DataFrame({name: [cell(name, value) for value in table[name]] for name in table})
    return text.loc[:, (text != "").any()]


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
