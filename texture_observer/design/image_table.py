"""Trials from a table of a user's own image files."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files import Table, read_table
from .columns import SIDES, stimulus_columns, trial_ids, trials_from_table
from .task_settings import ImageTable
from .trials import Trials


def image_trials(task: ImageTable) -> Trials:
    table = read_table(task.table)
    if not len(table):
        raise InputError(f"{table.path}: the table has no rows.")
    described = bool(stimulus_columns(table)[1])
    trials = (
        trials_from_table(table) if described else Trials(pd.DataFrame(index=range(len(table))))
    )
    columns = {"trial": trial_ids(table) if "trial" in table else np.arange(1, len(table) + 1)}
    if "level" in table or "level" not in trials.table:
        columns["level"] = table.numbers("level")
    columns["training"] = table.flags("training")
    for name in ("condition", "draw"):
        if name in table:
            columns[name] = table.text(name).to_numpy()
    for own, name in _side_columns(table, "n").items():
        columns[own] = table.numbers(name).astype(int)
        table.require(columns[own] == np.maximum(table.numbers(name), 1), name, "is not a count.")
    files = _side_columns(table, "image") if task.ensembles == 2 else {}
    for own, name in (files or {"image": "image"}).items():
        paths = [task.table.parent / cell.replace("\\", "/") for cell in table.text(name)]
        found = np.array([path.is_file() for path in paths])
        table.require(found, name, "is not a file. Paths start from the table's folder.")
        columns[own] = np.array(list(map(str, paths)), object)
    trials = replace(trials, table=trials.table.assign(**columns))
    if trials.two_sided and task.ensembles == 1:
        raise InputError(f"{table.path}: the table describes two ensembles. Set ensembles = 2.")
    training = columns["training"]
    table.require(~training | (trials.level != 0), "level", "has no right answer to train on.")
    if training.all() or not training.any():
        raise InputError(
            f"{table.path}: column 'training' must be 1 on the trials to learn from, and 0 on "
            "those to test. Both kinds are needed."
        )
    return trials


def _side_columns(table: Table, part: str) -> dict[str, str]:
    for first, second in SIDES.values():
        if f"{first}_{part}" in table and f"{second}_{part}" in table:
            return {f"left_{part}": f"{first}_{part}", f"right_{part}": f"{second}_{part}"}
    return {}
