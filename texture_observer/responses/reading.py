"""Response files to one set of trials, each with a participant and a choice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from .. import limits
from ..design import Design, Trials, make_trials, stimulus_columns, trials_from_table
from ..design.columns import trial_ids
from ..errors import InputError
from ..files import TABLE_SUFFIXES, Table, code, read_table
from ..progress import track
from .choices import choice_column, read_choices
from .mapping import Mapping


@dataclass(frozen=True)
class Responses:
    trials: Trials
    choices: np.ndarray
    """1 for left, first or above, and 0 for the other."""
    labels: pd.DataFrame
    """`participant`, and any columns that were asked for with `by`."""
    left_out: pd.DataFrame
    """`file`, `reason`, and the number of `rows`."""
    files: list[Path]
    sides: tuple[str, ...]

    def __getitem__(self, rows: np.ndarray) -> Self:
        labels = self.labels.iloc[rows].reset_index(drop=True)
        return replace(self, trials=self.trials[rows], choices=self.choices[rows], labels=labels)

    def people(self) -> dict[str, np.ndarray]:
        """Each participant's rows, in order of appearance."""
        rows = self.labels.groupby("participant").indices
        return {name: rows[name] for name in self.labels.participant.unique()}


def read_responses(
    paths: str | Path | Iterable[str | Path],
    mapping: Mapping | None = None,
    *,
    design: Design | None = None,
    trials: str | Path | None = None,
    by: Sequence[str] = (),
) -> Responses:
    """Read CSV, TSV or xlsx files, or folders of them.

    `trials` is the trials.csv to which files that give only a trial id are joined. Without a
    `mapping`, files that lack the standard columns are read with the `design`'s.
    """
    reader = _Reader(mapping, design, Path(trials) if trials else None, by)
    files = _find([paths] if isinstance(paths, str | Path) else paths, reader.shown_path)
    stems = Counter(file.stem for file in files)
    parts, seen, total = list[Responses](), dict[tuple[bytes, ...], Path](), 0
    for file in track(files, "Reading", len(files)):
        part = reader.read(file, file.stem if stems[file.stem] == 1 else _long_name(file, files))
        content = pd.concat([part.labels.participant, part.trials.table], axis=1)
        key = pd.util.hash_pandas_object(content).to_numpy().tobytes(), part.choices.tobytes()
        if seen.setdefault(key, file) != file:
            raise InputError(f"{file} holds the same trials as {seen[key]}. Give only one of them.")
        if parts and part.sides != parts[0].sides:
            raise InputError(f"{file} and {files[0]} are of different tasks. Analyze them apart.")
        parts.append(part)
        limits.check(
            total := total + len(part.choices), limits.TRIALS, "trials", "Give fewer files."
        )
    labels = pd.concat([part.labels for part in parts], ignore_index=True)
    spelling = labels.participant.groupby(labels.participant.str.casefold()).transform("first")
    return Responses(
        Trials.concatenate([part.trials for part in parts]),
        np.concatenate([part.choices for part in parts]),
        labels.assign(participant=spelling),
        pd.concat([part.left_out for part in parts], ignore_index=True),
        files + ([reader.shown_path] if reader.shown_path else []),
        parts[0].sides,
    )


def _find(paths: Iterable[str | Path], skipped: Path | None) -> list[Path]:
    def inside(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.glob("[!.~]*")):
            if path.is_dir() and not path.is_symlink() and not (path / "result.json").exists():
                yield from inside(path)
            elif path.suffix.lower() in TABLE_SUFFIXES and not (skipped and path.samefile(skipped)):
                yield path

    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = list(inside(path)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: the folder holds no {', '.join(TABLE_SUFFIXES)} files.")
        files |= {file.resolve(): file for file in found}
    if not files:
        raise InputError("no response files were given.")
    return list(files.values())


def _long_name(file: Path, files: list[Path]) -> str:
    """Files of one name in different folders are different people."""
    namesakes = [other.resolve().parent.parts for other in files if other.stem == file.stem]
    shared = sum(len(set(parts)) == 1 for parts in zip(*namesakes, strict=False))
    return "/".join([*file.resolve().parent.parts[shared:], file.stem])


class _Reader:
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
