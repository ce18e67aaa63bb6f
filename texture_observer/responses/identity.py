"""Who each trial is from. Where that is unclear, the user is asked to say."""

import os
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..files import literal
from .file_reader import FileResponses
from .mapping import Mapping

SESSION = r"(?:session|sess|ses|run|block|day|part|visit|sitting|week)[\W_]?\d+"
SUFFIX = re.compile(
    rf"[\W_]*(?:(?<![a-z]){SESSION}|\(\d+\)|\d{{4}}[\W_]\w{{2,3}}[\W_]\d\d[\dh._-]*)$",
    re.IGNORECASE,
)
"""What tells one person's files apart: a session, a download's '(1)', or PsychoPy's date."""


def participants(files: list[FileResponses], mapping: Mapping) -> tuple[pd.Series, list[list[str]]]:
    """The name on every trial, and the spellings that were taken for one person's."""
    unnamed = [own.part.path for own in files if own.participants is None]
    from_paths = (
        _named_by_rule(unnamed, mapping.names) if mapping.names else _named_by_guess(unnamed)
    )
    each = [
        np.full(len(own.choices), from_paths[own.part.path], object)
        if own.participants is None
        else own.participants
        for own in files
    ]
    names = pd.Series(np.concatenate(each), dtype=object)
    paths = np.repeat([str(own.part.path) for own in files], list(map(len, each)))
    for name in mapping.people.keys() - set(names):
        raise InputError(f"people.{name}: nobody has this name. Give it as it is in the files.")
    _check_numbers(names, paths, mapping)
    names = names.replace(mapping.people)
    spellings = names.groupby(names.str.casefold(), sort=False).unique()
    first = {name: own[0] for own in spellings for name in own}
    return names.map(first), [list(own) for own in spellings if len(own) > 1]


def _named_by_rule(paths: list[Path], rule: str) -> dict[Path, str]:
    if rule == "file":
        return {path: path.stem for path in paths}
    if rule == "folder":
        return {path: path.absolute().parent.name for path in paths}
    if rule == "path":
        return {path: _relative(path, paths).with_suffix("").as_posix() for path in paths}
    matches = {
        path: re.search(rule, path.name) or re.search(rule, path.as_posix()) for path in paths
    }
    for path, match in matches.items():
        if not (match and match[1]):
            raise InputError(
                f"{path}: names = '{rule}' finds no name in this path. Change the pattern."
            )
    return {path: match[1] for path, match in matches.items() if match}


def _named_by_guess(paths: list[Path]) -> dict[Path, str]:
    """The file's name, or the folder's if every file has the same plain name, such as data.csv."""
    stems = {path.stem.casefold() for path in paths}
    folders = _named_by_rule(paths, "folder")
    if len(stems) == 1 < len(paths) == len(set(folders.values())):
        plain = not re.search(r"\d", paths[0].stem) or re.fullmatch(
            SESSION, paths[0].stem, re.IGNORECASE
        )
        if plain and not any(SUFFIX.search(name) for name in folders.values()):
            return folders
    alike = defaultdict(list)
    for path in paths:
        alike[SUFFIX.sub("", path.stem).casefold()].append(path)
    for first, second, *_ in (own for own in alike.values() if len(own) > 1):
        raise InputError(
            f"{first} and {second} may be one person or two, and have no participant column. Say "
            "what names a person:\n  --map names=file      the file's name, in whichever "
            "folder\n  --map names=folder    the folder's name\n  --map names=path      both: "
            "every file is another person\n  --map 'names=^(p\\d+)' the part of the file's name "
            "in the pattern's parentheses"
        )
    return _named_by_rule(paths, "file")


def _check_numbers(names: pd.Series, paths: np.ndarray, mapping: Mapping) -> None:
    """A spreadsheet turns 001 into 1."""
    seen: dict[str, int] = {}
    for row, name in names.drop_duplicates().items():
        other = seen.setdefault(literal(name), row) if name not in mapping.people else row
        if names[other].casefold() != name.casefold():
            raise InputError(
                f"participant '{names[other]}' in {paths[other]} and '{name}' in {paths[row]} may "
                "be one person, after a spreadsheet changed the number. Say which:\n  --map "
                f"people.{name}={names[other]}   if they are one\n  --map people.{name}={name}   "
                "if they are two"
            )


def _relative(path: Path, paths: list[Path]) -> Path:
    return path.absolute().relative_to(os.path.commonpath([own.absolute().parent for own in paths]))
