"""One response file to trials with choices, counting the rows that are left out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..design import Design, Trials, make_trials, stimulus_columns, trials_from_table
from ..design.columns import trial_ids
from ..errors import InputError
from ..files import Table, code, read_table
from .choices import choice_column, read_choices
from .mapping import Mapping
from .responses import Responses


class FileReader:
    def __init__(
        self, mapping: Mapping | None, design: Design | None, shown: Path | None, by: Sequence[str]
    ) -> None:
        self.mapping, self.shown_path, self.by = mapping, shown, by
        self.design_mapping = Mapping.parse(design.responses, design.name) if design else Mapping()
        self.judge = design.comparison.judge if design and design.comparison else "mean"
        self.shown: Trials | None = None
        self.shown_sides: tuple[str, ...] = ()
        if design and design.images:
            self.shown, table = make_trials(design), read_table(design.images.table)
            named = ("first", "second") if "first_image" in table else ("left", "right")
            self.shown_sides = (stimulus_columns(table)[0] or named) if design.two_sided else ()
        elif shown:
            table = read_table(shown)
            self.shown_sides, names = stimulus_columns(table)
            if not names or not len(table):
                raise InputError(f"{shown}: not a trials.csv. Give the one that 'stimuli' wrote.")
            self.shown = self._trials(table)
            self.shown.table["trial"] = trial_ids(table)

    def read(self, path: Path, default_name: str) -> Responses:
        mapping = self.mapping or self.design_mapping
        raw = read_table(path, mapping.header, mapping.sheet)
        if self.mapping is None and stimulus_columns(raw)[1] and choice_column(raw, Mapping()):
            mapping = Mapping(keys=mapping.keys if not mapping.columns else {})
        table = mapping.rename(raw)
        sides, shown = stimulus_columns(table)
        if self.shown is not None:
            sides, shown = self.shown_sides, ["trial"] if "trial" in table else []
        answer = choice_column(table, mapping)
        if not shown or answer is None:
            raise InputError(_how_to_map(raw, joined=self.shown is not None))

        filled = np.array(
            [table.codes(n) != "" for n in shown if n not in mapping.constants] or [True]
        )
        # A smaller single ensemble leaves its last item columns empty.
        gaps = ~filled if sides else filled[1:] > filled[:-1]
        keys = table.codes(answer)
        reasons = {
            "not a trial": np.broadcast_to(~filled.any(axis=0), len(table)),
            **mapping.filters(raw),
            "no response": keys == "",
            "ignored key": np.isin(keys, [code(key) for key in mapping.keys.get("ignore", [])]),
            "stimulus values missing": np.broadcast_to(gaps.any(axis=0), len(table)),
        }
        kept, counts = np.ones(len(table), bool), dict(raw.skipped)
        for reason, rows in reasons.items():
            counts[reason] = int((kept & rows).sum())
            kept &= ~rows
        counts = {reason: rows for reason, rows in counts.items() if rows}
        if not kept.any():
            found = ", ".join(f"{reason}: {rows}" for reason, rows in counts.items()) or "no rows"
            raise InputError(
                f"{path}: no trials are left ({found}). Check the file and the mapping."
            )
        table = table.select(kept)
        labels = {"participant": self._participants(table, default_name)}
        labels |= {name: table.text(name).to_numpy() for name in self.by}
        left_out = pd.DataFrame(
            {"file": str(path), "reason": list(counts), "rows": list(counts.values())}
        )
        trials = self._trials(table) if self.shown is None else self._joined(table, self.shown)
        if "condition" in mapping.columns | mapping.constants:
            trials.table["condition"] = table.text("condition").to_numpy()
        choices = read_choices(table, answer, sides, mapping)
        return Responses(trials, choices, pd.DataFrame(labels), left_out, [path], sides)

    def _trials(self, table: Table) -> Trials:
        """Only in a table from trials.csv, which has `draw`, is `training` the observers'."""
        trials = trials_from_table(table, self.judge)
        if _only_sds_differ(table, trials):
            trials = trials_from_table(table, "sd")
        if "draw" in table and "training" in table:
            trials.table["training"] = table.flags("training")
        return trials

    def _joined(self, table: Table, shown: Trials) -> Trials:
        rows = pd.Index(shown.table.trial.map(code)).get_indexer(table.codes("trial"))
        table.require(rows >= 0, "trial", "is not a trial of the table that it is joined to.")
        return shown[rows]

    def _participants(self, table: Table, default_name: str) -> np.ndarray:
        if "participant" not in table or (table.text("participant") == "").all():
            return np.full(len(table), default_name, object)
        names = table.text("participant").to_numpy()
        table.require(names != "", "participant", "is empty. Name the participant on every trial.")
        return names


def _only_sds_differ(table: Table, trials: Trials) -> bool:
    """If the means are always equal and SDs are given, the task was to judge the SD."""
    return (
        ("left_sd" in table or "first_sd" in table) and trials.two_sided and not trials.level.any()
    )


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
