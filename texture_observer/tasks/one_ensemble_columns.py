"""The columns of one ensemble: item_1 … item_n, or a list in `items`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Design, Trials
from ..errors import InputError
from ..files import Table, column_key
from .attributes import numbered, read_attributes, read_numbered
from .columns import Columns, as_lists, read_lists


@dataclass(frozen=True)
class OneEnsembleColumns(Columns):
    ensembles = 1
    answers = "above", "below"

    @property
    def keys(self) -> dict[str, float]:
        return super().keys | {"1": 1, "0": 0, "true": 1, "false": 0}

    def found_in(self, table: Table) -> list[str]:
        return ["items"] if "items" in table else numbered(table, "item")

    def gaps(self, filled: np.ndarray) -> np.ndarray:
        """A smaller ensemble leaves its last columns empty, which is no gap."""
        return np.asarray((filled[1:] > filled[:-1]).any(axis=0))

    def read(self, table: Table, design: Design | None = None) -> Trials:
        names = OneEnsembleColumns.found_in(self, table)
        values = read_lists(table, names) if names == ["items"] else _values(table, names)
        given = {name: table.numbers(name) for name in ("mean", "sd", "reference") if name in table}
        return Trials(
            np.full(len(table), np.nan),
            values,
            means=given["mean"][:, None] if "mean" in given else None,
            sds=given["sd"][:, None] if "sd" in given else None,
            probes=self.probes(table),
            references=given.get("reference"),
            **read_attributes(table, [""], values, design),
        )

    def probes(self, table: Table) -> np.ndarray | None:
        """Where none is expected, a column of this name counts only if it is all numbers."""
        probes = table.any_numbers("probe") if "probe" in table else np.array([np.nan])
        return probes if np.isfinite(probes).all() else None

    def with_responses(self, trials: Trials, rows: np.ndarray, coded: np.ndarray) -> pd.DataFrame:
        table = self.write(trials).filter(regex=r"^(trial|condition|mean|sd|probe|(item|x|y)_\d+)$")
        return table.iloc[rows].reset_index(drop=True).assign(response=self.response.written(coded))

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


def _values(table: Table, names: list[str]) -> np.ndarray:
    """(trials, 1, items). Empty cells at the end of a row make a smaller ensemble."""
    numbers = [int(column_key(name).removeprefix("item")) for name in names]
    if numbers[-1] - numbers[0] + 1 != len(names):
        raise InputError(f"{table.path}: a column is missing among item_1 … item_{numbers[-1]}.")
    values = read_numbered(table, names)
    present = np.isfinite(values[:, 0])
    for i, name in enumerate(names):
        table.require(present[:, i] | (~present[:, i:].any(axis=1) & (i > 0)), name, "is missing.")
    return values[..., present.any(axis=0)]


ONE_ENSEMBLE = OneEnsembleColumns()
