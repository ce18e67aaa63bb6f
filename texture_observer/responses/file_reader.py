"""One response file to trials with choices, counting the rows that are left out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..design import Design, Trials
from ..errors import InputError
from ..files import Table, code, read_table
from ..tasks import Columns, OwnImages, columns_of, task_of, trial_ids
from .choices import choice_column, read_choices
from .mapping import Mapping
from .responses import Responses

CONDITION = " condition"
"""Among the labels until all files are read: any column of that name, to see if it is pooled."""


class FileReader:
    def __init__(
        self, mapping: Mapping | None, design: Design | None, shown: Path | None, by: Sequence[str]
    ) -> None:
        self.mapping, self.shown_path, self.by = mapping, shown, by
        self.design_mapping = Mapping.parse(design.responses, design.name) if design else Mapping()
        task = task_of(design) if design else None
        self.judged = task.judged if task else None
        self.shown: Trials | None = None
        self.shown_columns: Columns | None = None
        self.shown_table: Table | None = None
        if isinstance(task, OwnImages):
            self.shown, self.shown_columns = task.trials(), task.columns
            self.shown_table = task.table
        elif shown:
            self.shown_table = table = read_table(shown)
            self.shown_columns = columns_of(table)
            if not self.shown_columns or not len(table):
                raise InputError(f"{shown}: not a trials.csv. Give the one that 'stimuli' wrote.")
            self.shown = replace(self._trials(table, self.shown_columns), ids=trial_ids(table))

    def read(self, path: Path, default_name: str) -> Responses:
        mapping = self.mapping or self.design_mapping
        raw = read_table(path, mapping.header, mapping.sheet)
        if self.mapping is None and columns_of(raw) and choice_column(raw, Mapping()):
            mapping = Mapping(keys=mapping.keys if not mapping.columns else {})
        table = mapping.rename(raw)
        columns = self.shown_columns or columns_of(table)
        shown = columns.found_in(table) if columns else []
        if self.shown is not None:
            shown = ["trial"] if "trial" in table else []
        answer = choice_column(table, mapping)
        if not columns or not shown or answer is None:
            raise InputError(_how_to_map(raw, joined=self.shown is not None))

        filled = np.array(
            [table.codes(n) != "" for n in shown if n not in mapping.constants] or [True]
        )
        keys = table.codes(answer)
        reasons = {
            "not a trial": np.broadcast_to(~filled.any(axis=0), len(table)),
            **mapping.filters(raw),
            "no response": keys == "",
            "ignored key": np.isin(keys, [code(key) for key in mapping.keys.get("ignore", [])]),
            "stimulus values missing": np.broadcast_to(columns.gaps(filled), len(table)),
        }
        kept, reason_of = np.ones(len(table), bool), np.full(len(table), "", object)
        for reason, rows in reasons.items():
            reason_of[kept & rows] = reason
            kept &= ~rows
        left_out = self._left_out(table.select(~kept), reason_of[~kept])
        if not kept.any():
            counts = left_out.groupby("reason", sort=False).rows.sum().items()
            found = ", ".join(f"{reason}: {rows}" for reason, rows in counts) or "no rows"
            raise InputError(
                f"{path}: no trials are left ({found}). Check the file and the mapping."
            )
        table = table.select(kept)
        labels = {"participant": self._participants(table, default_name)}
        labels |= {name: self._labels(table, name) for name in self.by}
        if "condition" in table:
            labels[CONDITION] = table.codes("condition")
        trials = (
            self._trials(table, columns) if self.shown is None else self.shown[self._joined(table)]
        )
        if "condition" in mapping.columns | mapping.constants:
            trials = replace(trials, conditions=table.text("condition").to_numpy())
        choices = read_choices(table, answer, columns, mapping)
        return Responses(trials, choices, pd.DataFrame(labels), left_out, [path], columns)

    def _trials(self, table: Table, columns: Columns) -> Trials:
        """Only in a table from trials.csv, which has `draw`, is `training` the observers'."""
        trials = columns.read(table, self.judged)
        if "draw" in table and "training" in table:
            trials = replace(trials, training=table.flags("training"))
        return trials

    def _joined(self, table: Table) -> np.ndarray:
        """Each row's place among the shown trials."""
        assert self.shown is not None and self.shown.ids is not None
        rows = pd.Index(map(code, self.shown.ids)).get_indexer(table.codes("trial"))
        table.require(rows >= 0, "trial", "is not a trial of the table that it is joined to.")
        return rows

    def _labels(self, table: Table, name: str) -> np.ndarray:
        """A column of conditions: the file's own, or else that of the table it is joined to."""
        if name not in table and self.shown_table and name in self.shown_table:
            return self.shown_table.text(name).to_numpy()[self._joined(table)]
        return table.text(name).to_numpy()

    def _left_out(self, dropped: Table, reasons: np.ndarray) -> pd.DataFrame:
        """The rows that were left out, counted by condition and reason."""
        by = [name for name in self.by if name not in ("file", "reason", "rows")]
        labels = {name: dropped.text(name).to_numpy() if name in dropped else "" for name in by}
        rows = pd.DataFrame({**labels, "file": str(dropped.path), "reason": reasons})
        counted = rows.groupby(list(rows), sort=False).size().reset_index(name="rows")
        skipped = [[*([""] * len(by)), str(dropped.path), *own] for own in dropped.skipped.items()]
        return pd.DataFrame(
            [*skipped, *counted.to_numpy().tolist()], columns=counted.columns
        ).astype({"rows": int})

    def _participants(self, table: Table, default_name: str) -> np.ndarray:
        if "participant" not in table or (table.text("participant") == "").all():
            return np.full(len(table), default_name, object)
        names = table.text("participant").to_numpy()
        table.require(names != "", "participant", "is empty. Name the participant on every trial.")
        return names


def _how_to_map(table: Table, joined: bool) -> str:
    if joined:
        needed = "trial and choice. Name yours, for example:\n  --map trial=id --map choice=key"
    else:
        needed = (
            "left_n, left_mean, right_n, right_mean and choice (or first_…, second_…), or "
            "item_1 … item_n and response. Name yours, for example:\n"
            "  --map left_items=sizesL --map right_items=sizesR --map choice=key_resp.keys "
            "--map keys.left=f --map keys.right=j\n"
            "If the file has only trial ids, add --trials with the trials.csv that 'stimuli' wrote."
        )
    return (
        f"{table.path}: its columns are {', '.join(table.names)}.\nThe standard ones are {needed}"
    )
