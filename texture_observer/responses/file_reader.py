"""One response file to trials with choices, counting the rows that are left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..design import Design, Trials
from ..design.trials import TrialError
from ..errors import InputError
from ..files import Table, TableError, column_key, read_table
from ..tasks import Columns, Task, columns_of, task_of
from .choices import choice_column, meanings
from .joining import Shown, read_trials
from .mapping import Mapping, key_code
from .recognition import NO_TRIALS, Candidate, or_skip

TIME = re.compile(r"(^|[\W_])rt($|[\W_])|reaction|response.?time|latency", re.IGNORECASE)
SUBJECT = re.compile(
    r"(subject|subj|sub|participant|pp|observer|person|worker)(id|nr|no|num|number|code)?"
)


class NoTrialsError(InputError):
    """A dropout's file, a summary or the like. Among files with trials it is only listed."""

    def __init__(self, message: str, reason: str, part: "Part | None" = None) -> None:
        super().__init__(message)
        self.reason, self.part = reason, part


@dataclass(frozen=True)
class Part:
    """What one file's rows were matched with or left out for."""

    path: Path
    left_out: pd.DataFrame
    matched: dict[str, bool] = field(default_factory=dict)
    """Whether each entry of the mapping that picks rows found any."""


@dataclass(frozen=True)
class FileResponses:
    part: Part
    columns: Columns
    trials: Trials
    choices: np.ndarray
    participants: np.ndarray | None
    """None if the file doesn't name them."""
    labels: dict[str, np.ndarray]
    conditions: np.ndarray
    """Those in a column named `condition`, to see whether they are pooled."""
    times: np.ndarray
    """Response times, or NaN. They only help to tell a copy from another person."""


class FileReader:
    def __init__(
        self, mapping: Mapping, design: Design | None, shown: Path | None, by: Sequence[str]
    ) -> None:
        self.given, self.by = mapping, by
        self.designs = Mapping.parse(design.responses, design.name) if design else Mapping()
        self.task = task_of(design) if design else None
        self.shown = Shown.of(self.task, shown)

    def read(self, path: Path) -> FileResponses:
        candidate = self._candidate(path)
        if fault := candidate.fault():
            instead = candidate.why_no_trials()
            raise NoTrialsError(fault, instead) if instead else or_skip(fault, path.name)
        raw, table, mapping = candidate.raw, candidate.table, candidate.mapping
        columns, described, answer = candidate.columns, candidate.described, candidate.answer
        assert columns and answer
        filters, matched = mapping.filters(raw)
        keys, ignored = table.literals(answer), list(map(key_code, mapping.keys.get("ignore", [])))
        filled = np.array([table.filled(name) for name in described])
        reasons = {
            "not a trial": ~filled.any(axis=0),
            **filters,
            "no response": (table.codes(answer) == "")
            & ~np.isin(keys, list(meanings(columns, mapping))),
            "ignored key": np.isin(keys, ignored),
            "stimulus values missing": columns.gaps(filled),
        }
        reason_of = np.full(len(table), "", object)
        for reason, rows in reasons.items():
            reason_of[rows & (reason_of == "")] = reason
        kept = reason_of == ""
        part = Part(path, self._left_out(table.select(~kept), reason_of[~kept]), matched)
        if not kept.any():
            counts = part.left_out.groupby("reason", sort=False).rows.sum().items()
            found = ", ".join(f"{reason}: {rows}" for reason, rows in counts) or "no rows"
            message = f"{path}: no trials are left ({found}). Check the file and the mapping."
            raise NoTrialsError(message, f"{NO_TRIALS} ({found})", part)
        return self._responses(part, table.select(kept), columns, answer, mapping)

    def _candidate(self, path: Path) -> Candidate:
        """A file that has the standard columns needs none of the design's mapping but its keys."""
        mapping, joined_to = (
            self.given.over(self.designs),
            self.shown.columns if self.shown else None,
        )
        spaces = "space" in (key_code(key) for keys in mapping.keys.values() for key in keys)
        try:
            raw = read_table(path, mapping.header, mapping.sheet, spaces)
        except TableError as error:
            start = Candidate(error.start, mapping, joined_to, self.task)
            if error.start.names and not start.resembles_trials:
                raise NoTrialsError(str(error), "not a table of trials") from error
            raise (error if start.resembles_trials else or_skip(error, path.name)) from None
        if columns_of(raw) and choice_column(raw, Mapping()):
            keys = {} if self.designs.columns else self.designs.keys
            mapping = self.given.over(Mapping(keys=keys))
        return Candidate(raw, mapping, joined_to, self.task)

    def _responses(
        self, part: Part, table: Table, columns: Columns, answer: str, mapping: Mapping
    ) -> FileResponses:
        choices = columns.response.read(table, answer, meanings(columns, mapping))
        sources = [table]
        if self.shown:
            rows = self.shown.rows(table)
            trials = self.shown.trials[rows]
            sources.append(self.shown.table.select(rows))
        else:
            trials = read_trials(table, columns, self.task.design if self.task else None)
        if mapping.absolute:
            trials = _from_reference(trials, table)
        if mapping.origin == "center":
            trials = self._from_corner(trials, table)
        if self.task and self.task.ensembles == columns.ensembles:
            trials = _checked(self.task, trials, table)
        if "condition" in mapping.columns | mapping.constants:
            trials = replace(trials, conditions=table.text("condition").to_numpy())

        def source(name: str) -> Table:
            return next((own for own in sources if name in own), table)

        labels = {name: source(name).text(name).to_numpy() for name in self.by}
        named = "condition" in source("condition")
        conditions = source("condition").codes("condition") if named else np.full(len(table), "")
        people = _participants(table, mapping)
        return FileResponses(
            part, columns, trials, choices, people, labels, conditions, _times(table)
        )

    def _from_corner(self, trials: Trials, table: Table) -> Trials:
        if not (self.task and self.task.design.layout) or trials.x is None or trials.y is None:
            raise InputError(
                f"{table.path}: origin has no effect without the items' positions and a design "
                "that draws them. Leave it out."
            )
        x, y = self.task.design.display.center
        return replace(trials, x=x + trials.x, y=y - trials.y)

    def _left_out(self, dropped: Table, reasons: np.ndarray) -> pd.DataFrame:
        """The rows that were left out, counted by condition and reason."""
        by = [name for name in self.by if name not in ("file", "reason", "rows")]
        labels = {name: dropped.text(name).to_numpy() if name in dropped else "" for name in by}
        rows = pd.DataFrame({**labels, "file": str(dropped.path), "reason": reasons})
        counted = rows.groupby(list(rows), sort=False).size().reset_index(name="rows")
        skipped = [[*([""] * len(by)), str(dropped.path), *own] for own in dropped.skipped.items()]
        table = pd.DataFrame([*skipped, *counted.to_numpy().tolist()], columns=counted.columns)
        return table.astype({"rows": int})


def _checked(task: Task, trials: Trials, table: Table) -> Trials:
    """The trials, each with a level, unless the design can't have shown them."""
    try:
        task.check_each(trials)
    except TrialError as error:
        raise InputError(f"{table.path}, {table.unit} {table.lines[error.row]}: {error}") from error
    except InputError as error:
        raise InputError(f"{table.path}: {error}") from error
    return (
        replace(trials, level=task.true_evidence(trials))
        if np.isnan(trials.level).any()
        else trials
    )


def _participants(table: Table, mapping: Mapping) -> np.ndarray | None:
    if mapping.names:
        return None
    if "participant" in table and (names := table.text("participant")).any():
        table.require(
            (names != "").to_numpy(),
            "participant",
            "is empty. Name the participant on every trial.",
        )
        return names.to_numpy()
    for name in table.names:
        if SUBJECT.fullmatch(column_key(name)) and len(set(table.codes(name)) - {""}) > 1:
            raise InputError(
                f"{table.path}: column '{name}' seems to name several people. If so, add --map "
                f"participant={name}. If the file is one person's, add --map names=file."
            )
    return None


def _times(table: Table) -> np.ndarray:
    """Those of the first column that has them, if they vary as real times do."""
    for name in filter(TIME.search, table.names):
        times = table.any_numbers(name)
        if len(np.unique(times[np.isfinite(times)])) > min(len(table) / 2, 50):
            return times
    return np.full(len(table), np.nan)


def _from_reference(trials: Trials, table: Table) -> Trials:
    if trials.references is None or trials.values is None:
        raise InputError(
            f"{table.path}: absolute = true needs one ensemble and its reference. Name the column "
            "with --map reference=COLUMN, or give the value with --map constants.reference=30."
        )
    probes = None if trials.probes is None else trials.probes - trials.references
    values = trials.values - trials.references[:, None, None]
    return replace(trials, values=values, probes=probes, means=None)
