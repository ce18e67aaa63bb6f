"""Writing a table as CSV."""

from pathlib import Path

import pandas as pd
from pandas.api.types import is_string_dtype

FORMULA = r"^(?=[=+\-@\t\r])(?!-[\d.]+(\.\.-?[\d.]+)?$)"
"""The start of a formula, but not of a negative number or a range such as -900..-450."""


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for name in table:
        if is_string_dtype(table[name].dtype):
            safe[name] = table[name].replace(FORMULA, "'", regex=True)
    safe.to_csv(path, index=False, float_format="%.9g", lineterminator="\n")
