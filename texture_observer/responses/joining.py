"""Joining responses that give a trial id to the table of what was shown."""

import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

import numpy as np
import pandas as pd

from ..design import Design, Trials
from ..design.trials import stack_padded
from ..errors import InputError
from ..files import Table, code, column_key, read_table
from ..tasks import Columns, OwnImages, Task, columns_of, trial_ids

DESCRIBES = re.compile(r"(left|right)?(n|mean|sd|items|image)|item\d+|reference|probe")
"""The keys of the columns that say what a trial showed."""
ROUNDING = 0.02
"""The share of a column's usual size by which a value may differ, as when saved with few digits."""


@dataclass(frozen=True)
class Shown:
    """The table that ids refer to."""

    table: Table
    columns: Columns
    trials: Trials

    @classmethod
    def of(cls, task: Task | None, path: Path | None) -> Self | None:
        if isinstance(task, OwnImages):
            if path and not path.samefile(task.settings.table):
                raise InputError(
                    f"--trials has no effect: {task.design.name} has its own table of images."
                )
            return cls(task.table, task.columns, task.trials())
        if path is None:
            return None
        table = read_table(path)
        if not (columns := columns_of(table, task)) or not len(table):
            raise InputError(f"{path}: not a trials.csv. Give the one that 'stimuli' wrote.")
        trials = read_trials(table, columns, task.design if task else None)
        return cls(table, columns, replace(trials, ids=trial_ids(table)))

    def rows(self, responses: Table) -> np.ndarray:
        """Each response's row here. Whatever the responses say of a trial must agree with it."""
        assert self.trials.ids is not None
        rows = pd.Index(map(code, self.trials.ids)).get_indexer(responses.codes("trial"))
        responses.require(rows >= 0, "trial", "is not a trial of the table that it is joined to.")
        ours, shown = {_side_free(name): name for name in self.table.names}, self.table.select(rows)
        for name in responses.names:
            agrees = None
            if DESCRIBES.fullmatch(key := _side_free(name)) and key in ours:
                agrees = _agreement(responses, name, shown, ours[key])
            elif key in ("level", "stimuluslevel"):
                agrees = _same_signs(responses, name, self.trials.level[rows])
            if agrees is not None:
                responses.require(
                    agrees,
                    name,
                    f"is not what {self.table.path} has for that trial ({np.sum(~agrees)} of "
                    f"{len(agrees)} rows differ). Is it the table that these people were shown, "
                    "and is 'trial' its id rather than a counter? Give the right table, or the "
                    "right column with --map trial=COLUMN.",
                )
        return rows


def read_trials(table: Table, columns: Columns, design: Design | None) -> Trials:
    """Only in a table from trials.csv, which has `draw`, are these two columns surely ours."""
    trials = columns.read(table, design)
    if "draw" in table and "training" in table:
        trials = replace(trials, training=table.flags("training"))
    if "draw" in table and "condition" in table:
        trials = replace(trials, conditions=table.text("condition").to_numpy())
    return trials


def _side_free(name: str) -> str:
    return column_key(name).replace("first", "left").replace("second", "right")


def _agreement(theirs: Table, name: str, ours: Table, own: str) -> np.ndarray:
    """True also where either cell is empty."""
    agrees, given = np.ones(len(theirs), bool), theirs.filled(name) & ours.filled(own)
    if given.any():
        key = _side_free(name)
        columns = (theirs.select(given), name), (ours.select(given), own)
        if key.endswith("image"):
            agrees[given] = np.equal(_image_names(*columns[0]), _image_names(*columns[1]))
        elif key.endswith("items"):
            agrees[given] = _close(*(np.sort(table.lists(n)) for table, n in columns))
        elif key in ("leftn", "rightn"):
            agrees[given] = np.equal(*(table.numbers(n) for table, n in columns))
        else:
            agrees[given] = _close(*(table.numbers(n)[:, None] for table, n in columns))
    return agrees


def _image_names(table: Table, name: str) -> list[str]:
    """Without folder or suffix, which may have changed on the way to the laboratory."""
    return [PurePosixPath(cell.replace("\\", "/")).stem.casefold() for cell in table.text(name)]


def _close(given: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """For each row of values, padded with NaN. Large ones may have been saved as whole numbers."""
    given, shown = stack_padded([given[None], shown[None]])
    size = np.nanmean(abs(shown))
    whole = size > 5 and (np.nan_to_num(given) % 1 == 0).all()
    slack = ROUNDING * size + (0.5 if whole else 0)
    return np.asarray(np.all(np.isclose(given, shown, rtol=0, atol=slack, equal_nan=True), axis=1))


def _same_signs(theirs: Table, name: str, level: np.ndarray) -> np.ndarray | None:
    """A column named `level` may be a difficulty of the user's own, which has one sign or none."""
    try:
        given = theirs.numbers(name)
    except InputError:
        return None
    return given * level >= -1e-6 if given.min() < 0 < given.max() else None
