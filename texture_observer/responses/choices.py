"""Key presses to choices."""

from ..files import Table
from ..tasks import COLUMNS, Columns
from .mapping import Mapping, key_code


def choice_column(table: Table, mapping: Mapping) -> str | None:
    """A mapped column comes before one that merely has a standard name."""
    mapped = [name for name in ("choice", "response") if name in mapping.columns]
    return next((name for name in mapped or ("choice", "response") if name in table), None)


def meanings(columns: Columns, mapping: Mapping) -> dict[str, float]:
    """For each key: 1 for left, first or above, and 0 for the other."""
    mapped = {
        key_code(key): float(answer == own.answers[0])
        for own in COLUMNS
        for answer, keys in mapping.keys.items()
        if answer in own.answers
        for key in keys
    }
    return (
        {word: columns.keys[word] for word in columns.answers} | mapped if mapped else columns.keys
    )
