"""The columns of one ensemble: item_1 … item_n, or a list in `items`."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import limits
from ..design import Design, Trials
from ..errors import InputError
from ..files import Table, column_key
from .columns import Columns, as_lists, read_attributes, read_lists, require_each_item


@dataclass(frozen=True)
class OneEnsembleColumns(Columns):
    ensembles = 1
    answers = "above", "below"

    @property
    def keys(self) -> dict[str, float]:
        return super().keys | {"1": 1, "0": 0, "true": 1, "false": 0}

    def found_in(self, table: Table) -> list[str]:
        return ["items"] if "items" in table else _numbered(table, "item")

    def gaps(self, filled: np.ndarray) -> np.ndarray:
        """A smaller ensemble leaves its last columns empty, which is no gap."""
        return np.asarray((filled[1:] > filled[:-1]).any(axis=0))

    def read(self, table: Table, design: Design | None = None) -> Trials:
        names = self.found_in(table)
        values = read_lists(table, names) if names == ["items"] else _values(table, names)[:, None]
        given = {name: table.numbers(name) for name in ("mean", "sd", "reference") if name in table}
        return Trials(
            np.full(len(table), np.nan),
            values,
            means=given["mean"][:, None] if "mean" in given else None,
            sds=given["sd"][:, None] if "sd" in given else None,
            references=given.get("reference"),
            **read_attributes(table, [""], values) | _positions(table, values),
        )

    def conditions(self, trials: Trials) -> pd.DataFrame:
        return trials.table

    def items(self, trials: Trials) -> dict[str, np.ndarray]:
        assert trials.values is not None
        arrays = {"item": trials.values, "x": trials.x, "y": trials.y}
        columns = {
            f"{stem}_{i + 1}": column.round(9)
            for stem, array in arrays.items()
            if array is not None
            for i, column in enumerate(array[:, 0].T)
        }
        return columns | ({} if trials.extra is None else {"extra": as_lists(trials.extra[:, 0])})


def _positions(table: Table, values: np.ndarray) -> dict[str, np.ndarray]:
    """From x_1 … and y_1 …, in a table from trials.csv, which has `draw`."""
    names = {axis: _numbered(table, axis) if "draw" in table else [] for axis in "xy"}
    if not all(names.values()):
        return {}
    positions = {axis: _values(table, own)[:, None] for axis, own in names.items()}
    for axis, array in positions.items():
        require_each_item(table, names[axis][0], array, values)
    return positions


def _numbered(table: Table, stem: str) -> list[str]:
    """The columns stem_1, stem_2 and so on, in order."""
    numbered = {
        int(match[1]): name
        for name in table.names
        if (match := re.fullmatch(rf"{stem}(\d+)", column_key(name)))
    }
    if numbered and max(numbered) - min(numbered) + 1 != len(numbered):
        raise InputError(
            f"{table.path}: a column is missing among {stem}_1 … {stem}_{max(numbered)}."
        )
    return [numbered[number] for number in sorted(numbered)]


def _values(table: Table, names: list[str]) -> np.ndarray:
    """(trials, items). Empty cells at the end of a row make a smaller ensemble."""
    limits.check_items(len(table), len(names), f" in {table.path}")
    values = np.full((len(table), len(names)), np.nan)
    for i, name in enumerate(names):
        filled = table.codes(name) != ""
        values[filled, i] = table.select(filled).numbers(name)
    present = np.isfinite(values)
    for i, name in enumerate(names):
        table.require(present[:, i] | (~present[:, i:].any(axis=1) & (i > 0)), name, "is missing.")
    return values[:, present.any(axis=0)]


ONE_ENSEMBLE = OneEnsembleColumns()
