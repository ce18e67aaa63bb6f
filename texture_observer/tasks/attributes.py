"""Reading what items have besides their values: a position, and what their kind leaves to chance.

Each is a column of lists for each ensemble, such as `left_x`, or numbered columns: x_1, x_2, ….
"""

import re

import numpy as np

from .. import limits
from ..design import Design
from ..files import Table, column_key
from .columns import read_lists

NAMED = ("angle", "color", "luminance", "phase", "shape")
"""What the kinds of item call their `extra`."""


def read_attributes(
    table: Table, prefixes: list[str], values: np.ndarray | None, design: Design | None
) -> dict[str, np.ndarray]:
    """`x`, `y` and `extra`, each shaped as the values, as far as the table gives them."""
    if values is None:
        return {}
    attributes, items = {}, design.items if design else None
    positions = {axis: _columns(table, prefixes, axis, values) for axis in "xy"}
    if all(positions.values()):
        attributes = {axis: _read(table, names, values) for axis, names in positions.items()}
    if "draw" in table and (names := _columns(table, prefixes, "extra", values)):
        attributes["extra"] = _read(table, names, values)
    elif (
        items and items.attribute and (names := _columns(table, prefixes, items.attribute, values))
    ):
        attributes["extra"] = extra = items.as_extra(_read(table, names, values))
        table.require(
            ~(abs(extra - 0.5) > 0.5 + 1e-9).any(axis=(1, 2)),
            names[0],
            f"is on a trial with a {items.attribute} that the design's items can't have. Give it "
            "in their units, or widen their range.",
        )
    return attributes


def numbered(table: Table, stem: str) -> list[str]:
    """The columns stem_1, stem_2 and so on, in order."""
    found = {
        int(match[1]): name
        for name in table.names
        if (match := re.fullmatch(rf"{stem}(\d+)", column_key(name)))
    }
    return [found[number] for number in sorted(found)]


def read_numbered(table: Table, names: list[str]) -> np.ndarray:
    """(trials, 1, items), with NaN for empty cells."""
    limits.check_items(len(table), len(names), f" in {table.path}")
    values = np.full((len(table), 1, len(names)), np.nan)
    for i, name in enumerate(names):
        filled = table.filled(name)
        values[filled, 0, i] = table.select(filled).numbers(name)
    return values


def _columns(table: Table, prefixes: list[str], name: str, values: np.ndarray) -> list[str]:
    """None where the table has no entry for each item: a lone x may be that of something else."""
    if len(prefixes) == 1 and len(names := numbered(table, name)) >= values.shape[2]:
        return names[: values.shape[2]]
    names = [prefix + name for prefix in prefixes]
    if not all(own in table for own in names):
        return []
    single = values.shape[2] > 1 and all(np.isfinite(table.any_numbers(own)).all() for own in names)
    lists = all(table.text(own).str.contains(r"\d").all() for own in names)
    return names if "draw" in table or (lists and not single) else []


def _read(table: Table, names: list[str], values: np.ndarray) -> np.ndarray:
    if column_key(names[0])[-1].isdigit():
        attribute = np.where(np.isnan(values), np.nan, read_numbered(table, names))
    else:
        attribute = read_lists(table, names)
    alike = np.zeros(len(table), bool)
    if attribute.shape == values.shape:
        alike = (np.isnan(attribute) == np.isnan(values)).all(axis=(1, 2))
    table.require(alike, names[0], "is on a trial that lacks one of these for each item.")
    return attribute
