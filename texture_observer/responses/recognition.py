"""Telling a person's trials from the other tables in a folder: dropouts', summaries, conditions."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..files import Table, column_key
from ..tasks import Columns, Task, columns_of
from .choices import choice_column, meanings
from .mapping import Mapping

FEW_ROWS = 10
"""A file that lacks a column, and has fewer answers than this, is a dropout's."""
NO_TRIALS = "holds no trials"


@dataclass(frozen=True)
class Candidate:
    """A file's table, seen through a mapping."""

    raw: Table
    mapping: Mapping
    joined_to: Columns | None
    """The columns of the table that its trial ids refer to, if there is one."""
    task: Task | None

    @cached_property
    def table(self) -> Table:
        return self.mapping.rename(self.raw)

    @cached_property
    def columns(self) -> Columns | None:
        return self.joined_to or columns_of(self.table, self.task)

    @cached_property
    def described(self) -> list[str]:
        """The file's own columns that say what was shown."""
        if self.joined_to:
            return ["trial"] if "trial" in self.table else []
        names = self.columns.found_in(self.table) if self.columns else []
        return [name for name in names if name not in self.mapping.constants] or names

    @property
    def answer(self) -> str | None:
        return choice_column(self.table, self.mapping)

    @property
    def resembles_trials(self) -> bool:
        """Whether it is worth an error if it can't be read."""
        return (
            _has_numbers(self.raw) if self.mapping.header else bool(self.described or self.answer)
        )

    def fault(self) -> str | None:
        """The column that it lacks to be read, with the fix."""
        raw, mapping = self.raw, self.mapping
        if not raw.names:
            return f"{raw.path}: the file is empty."
        if mapping.header and not _has_numbers(raw):
            return f"{raw.path}: no row holds numbers. Check the file."
        its_columns = f"Its columns are: {', '.join(raw.names)}."
        for name in mapping.lacking(raw):
            given = " or ".join(map(repr, mapping.columns[name]))
            return (
                f"{raw.path}: no column {given} for '{name}'. {its_columns} Add the right one to "
                "the mapping."
            )
        if not (self.described and self.answer):
            return _how_to_map(raw, joined=self.joined_to is not None)
        for name in (name for name in mapping.drop | mapping.keep if name not in raw):
            return f"{raw.path}: no column '{name}' to keep or drop rows by. {its_columns}"
        return None

    def why_no_trials(self) -> str | None:
        """For a file with a fault: what it is instead. None if a person's trials may be in it."""
        rows = len(self.raw)
        if rows < FEW_ROWS or (self.mapping.header and not self.resembles_trials):
            return f"{NO_TRIALS} ({rows} rows)"
        if self.answer:
            return (
                None
                if len(_pressed(self.table, self.answer)) >= FEW_ROWS
                else f"{NO_TRIALS} ({rows} rows)"
            )
        if not self.described:
            return f"has none of the columns of trials ({rows} rows)"
        return (
            None if self._has_answers_elsewhere() else f"has stimuli, but no answers ({rows} rows)"
        )

    def _has_answers_elsewhere(self) -> bool:
        """Whether a column holds the keys. A conditions file's right answers don't count."""
        keys = list(meanings(self.columns, self.mapping)) if self.columns else []
        names = (
            name for name in self.raw.names if not re.search("corr|training", column_key(name))
        )
        return any(
            len(pressed) >= FEW_ROWS
            and len(set(pressed)) > 1
            and np.isin(pressed, keys).mean() > 0.8
            for pressed in (_pressed(self.raw, name) for name in names)
        )


def or_skip(error: object, name: str) -> InputError:
    return InputError(f"{error}\nIf the file holds no trials, add --map skip={name}")


def _pressed(table: Table, name: str) -> np.ndarray:
    codes = table.codes(name)
    return codes[codes != ""]


def _has_numbers(table: Table) -> bool:
    """Whether some row has several, as a row of trials without a header does."""
    numeric = [np.isfinite(table.any_numbers(name)) for name in table.names]
    return bool(np.any(np.sum(numeric, axis=0) >= min(3, len(numeric) / 2)))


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
