"""Files and folders of responses to one data set."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from .. import limits
from ..design import Design, Trials
from ..errors import InputError
from ..files import TABLE_SUFFIXES, column_key, literal
from ..progress import track
from .file_reader import FileReader, FileResponses, NoTrialsError, Part
from .finding import Search
from .identity import participants
from .mapping import Mapping
from .repeats import Likeness, Record, Repeat, RepeatFinder
from .responses import Account, Responses

MOST_REPEATS = 8


def read_responses(
    paths: str | Path | Iterable[str | Path],
    mapping: Mapping | None = None,
    *,
    design: Design | None = None,
    trials: str | Path | None = None,
    by: str | Sequence[str] = (),
) -> Responses:
    """Read people's files, or folders of them.

    Parameters
    ----------
    paths
        CSV, TSV, text, JSON or xlsx files, and folders, which are searched with their subfolders.
    mapping
        From `load_mapping`, for files that lack the standard columns.
    design
        Its own mapping fills in what `mapping` leaves out.
    trials
        The trials.csv to which files that give a trial id are joined.
    by
        Columns of conditions, to be analyzed apart.

    Returns
    -------
    Responses
        The `trials`, the `choices`, each trial's `labels` with its participant, and a count of what
        was `left_out`. `psychometric` and `compare` take it in place of files.

    Examples
    --------
    >>> with open("p1.csv", "w") as file:
    ...     print("left_n,left_mean,right_n,right_mean,key", "6,120,12,60,f", sep="\\n", file=file)
    >>> mapping = tob.load_mapping(changes=["choice=key", "keys.left=f", "keys.right=j"])
    >>> tob.read_responses("p1.csv", mapping).choices
    array([1.])
    """
    by = list({column_key(name): name for name in ([by] if isinstance(by, str) else by)}.values())
    if "participant" in map(column_key, by):
        raise InputError("--by participant: each person is already analyzed apart. Leave it out.")
    reader = FileReader(mapping or Mapping(), design, Path(trials) if trials else None, by)
    mapping, joined = (
        reader.given.over(reader.designs),
        reader.shown.table.path if reader.shown else None,
    )
    search = Search(mapping.skip, joined)
    search.add(paths := [paths] if isinstance(paths, str | Path) else list(paths))
    if not search.files:
        raise InputError(
            f"{', '.join(map(str, paths)) or 'no path'}: no {', '.join(TABLE_SUFFIXES)} files to "
            "read."
        )
    if mapping.sheet and not any(file.suffix.lower() == ".xlsx" for file in search.files):
        raise InputError(
            "sheet has no effect, since none of the files is a workbook. Leave it out."
        )
    files, parts = _read_all(reader, search)

    shown = Trials.concatenate([own.trials for own in files])
    choices = np.concatenate([own.choices for own in files])
    times = np.concatenate([own.times for own in files])

    def likenesses(names: pd.Series) -> list[Repeat]:
        return _refuse_repeats(
            RepeatFinder(shown, files[0].columns.response, choices, times, _records(files, names)),
            mapping,
        )

    try:
        names, spellings = participants(files, mapping)
    except InputError:  # who is who may be unclear only because of a copy, which is then the fault
        likenesses(
            pd.Series(
                np.repeat(
                    [own.part.path.stem for own in files], [len(own.choices) for own in files]
                )
            )
        )
        raise
    labels = pd.DataFrame({"participant": names.astype(str)})
    for name in by:
        labels[name] = _one_spelling(pd.Series(np.concatenate([own.labels[name] for own in files])))
    conditions = pd.Series(np.concatenate([own.conditions for own in files]))
    split = conditions.groupby([labels[name] for name in by] or np.zeros(len(labels)))
    limits.check(
        split.ngroups, limits.CONDITIONS, "conditions", "Split by a column with fewer values."
    )

    matched = pd.DataFrame([part.matched for part in parts]).any()
    unused = [f"skip={pattern}" for pattern in mapping.skip if pattern not in search.used_patterns]
    files_each = pd.Series([record.participant for record in _records(files, names)]).value_counts(
        sort=False
    )
    account = Account(
        not_read=pd.DataFrame(
            {"file": list(map(str, search.not_read)), "reason": list(search.not_read.values())}
        ),
        unmatched=[*matched.index[~matched], *unused],
        merged=files_each[files_each > 1].to_dict(),
        spellings=spellings,
        alike=likenesses(names),
        pooled_conditions=split.nunique().max(),
    )
    left_out = pd.concat([part.left_out for part in parts], ignore_index=True)
    inputs = [own.part.path for own in files] + ([joined] if joined else [])
    return Responses(shown, choices, labels, left_out, inputs, files[0].columns, account)


def _read_all(reader: FileReader, search: Search) -> tuple[list[FileResponses], list[Part]]:
    """The files that hold trials, and the rows left out of all. The others join those not read."""
    files, parts, empty, total = list[FileResponses](), [], [], 0
    for path in track(search.files, "Reading", len(search.files)):
        try:
            files.append(own := reader.read(path))
        except NoTrialsError as error:
            search.not_read[path] = error.reason
            parts += [error.part] if error.part else []
            empty.append((error.part is not None, path.stat().st_size, error))
            continue
        if own.columns != files[0].columns:
            raise InputError(
                f"{path} and {files[0].part.path} are of different tasks. Analyze them apart."
            )
        parts.append(own.part)
        limits.check(
            total := total + len(own.choices), limits.TRIALS, "trials", "Give fewer files."
        )
    if not files:
        raise max(empty, key=lambda own: own[:2])[2]  # the likeliest to be meant as responses
    return files, parts


def _records(files: list[FileResponses], names: pd.Series) -> list[Record]:
    file = np.repeat(range(len(files)), [len(own.choices) for own in files])
    groups = names.groupby([file, names], sort=False).indices
    return [Record(str(files[i].part.path), name, rows) for (i, name), rows in groups.items()]


def _refuse_repeats(finder: RepeatFinder, mapping: Mapping) -> list[Repeat]:
    """Gives those that are analyzed all the same: by the user's word, or as not sure repeats."""
    repeats = list(islice(finder.find(), 1000))
    if mapping.repeats == "keep" or not (
        certain := [own for own in repeats if own.likeness is Likeness.REPEAT]
    ):
        return repeats
    lines = [
        f"  {own.file} ({own.participant}) and "
        + ("itself" if own is other else f"{other.file} ({other.participant})")
        + f": {count} trials"
        for own, other, count, _ in certain[:MOST_REPEATS]
    ]
    more = [f"  and {len(certain) - MOST_REPEATS} more"] * (len(certain) > MOST_REPEATS)
    raise InputError(
        "\n".join(["the same trials, with the same answers, are there twice:", *lines, *more])
        + "\nRemove each copy, partial save or merged file, or leave it out with --map skip=NAME. "
        "If they really are different trials, add --map repeats=keep."
    )


def _one_spelling(labels: pd.Series) -> pd.Series:
    """'Short' and 'short' are one condition, as are 2 and 2.0."""
    keys = {label: literal(label) for label in labels.unique()}
    return labels.groupby(labels.map(keys)).transform("first").replace("", "(empty)")
