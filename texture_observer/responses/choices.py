"""Key presses to choices."""

import numpy as np
import pandas as pd

from ..files import Table, code
from ..tasks import COLUMNS, Columns
from .mapping import Mapping


def choice_column(table: Table, mapping: Mapping) -> str | None:
    """A mapped column comes before one that merely has a standard name."""
    names = sorted(["choice", "response"], key=lambda name: name not in mapping.columns)
    return next((name for name in names if name in table), None)


def read_choices(table: Table, name: str, columns: Columns, mapping: Mapping) -> np.ndarray:
    """1 for left, first or above, and 0 for the other. A key without a meaning is an error."""
    (one, other), meanings = columns.answers, columns.keys
    mapped = {
        code(key): float(answer == pair[0])
        for pair in (own.answers for own in COLUMNS)
        for answer, keys in mapping.keys.items()
        if answer in pair
        for key in keys
    }
    if mapped:
        meanings = {word: meanings[word] for word in (one, other)} | mapped
    choices = pd.Series(table.codes(name)).map(meanings).to_numpy(float)
    table.require(
        np.isfinite(choices),
        name,
        f"is neither {one} nor {other}. Say which key is which, with --map keys.{one}=KEY "
        f"--map keys.{other}=KEY, or leave such rows out with --map keys.ignore=KEY.",
    )
    return choices
