"""Files and folders of responses to one data set."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from .. import limits
from ..design import Design, Trials
from ..errors import InputError
from ..files import TABLE_SUFFIXES, code, column_key
from ..progress import track
from .file_reader import CONDITION, FileReader
from .mapping import Mapping
from .responses import Responses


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
    by = list({column_key(name): name for name in ([by] if isinstance(by, str) else by)}.values())
    if "participant" in map(column_key, by):
        raise InputError("--by participant: each person is already analyzed apart. Leave it out.")
    reader = FileReader(mapping, design, Path(trials) if trials else None, by)
    files = _find([paths] if isinstance(paths, str | Path) else paths, reader.shown_path)
    stems = Counter(file.stem for file in files)
    parts, seen, total = list[Responses](), dict[tuple[bytes, ...], Path](), 0
    for file in track(files, "Reading", len(files)):
        part = reader.read(file, file.stem if stems[file.stem] == 1 else _long_name(file, files))
        content = pd.concat([part.labels.participant, part.trials.table], axis=1)
        key = pd.util.hash_pandas_object(content).to_numpy().tobytes(), part.choices.tobytes()
        if seen.setdefault(key, file) != file:
            raise InputError(f"{file} holds the same trials as {seen[key]}. Give only one of them.")
        if parts and part.columns != parts[0].columns:
            raise InputError(f"{file} and {files[0]} are of different tasks. Analyze them apart.")
        parts.append(part)
        limits.check(
            total := total + len(part.choices), limits.TRIALS, "trials", "Give fewer files."
        )
    labels = pd.concat([part.labels for part in parts], ignore_index=True)
    spelling = labels.participant.groupby(labels.participant.str.casefold()).transform("first")
    conditions = (
        labels.pop(CONDITION).fillna("") if CONDITION in labels else pd.Series("", labels.index)
    )
    labels = labels.assign(**{name: _one_spelling(labels[name]) for name in by})
    split = conditions.groupby([labels[name] for name in by] or np.zeros(len(labels)))
    limits.check(
        split.ngroups, limits.CONDITIONS, "conditions", "Split by a column with fewer values."
    )
    return Responses(
        Trials.concatenate([part.trials for part in parts]),
        np.concatenate([part.choices for part in parts]),
        labels.assign(participant=spelling),
        pd.concat([part.left_out for part in parts], ignore_index=True),
        files + ([reader.shown_path] if reader.shown_path else []),
        parts[0].columns,
        split.nunique().max(),
    )


def _one_spelling(labels: pd.Series) -> pd.Series:
    """'Short' and 'short' are one condition, as are 2 and 2.0. 'None' may be one's name."""
    keys = {label: code(label) or label.casefold() for label in labels.unique()}
    return labels.groupby(labels.map(keys)).transform("first").replace("", "(empty)")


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
