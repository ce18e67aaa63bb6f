"""Mappings from a laboratory's own columns and key codes to the standard ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, field_validator

from ..design import load_design, preset_names
from ..errors import InputError, unknown
from ..files import Settings, Table, column_key, literal, parse_value, read_toml
from ..tasks.attributes import NAMED

OF_ITEMS = ("x", "y", *NAMED)
STANDARD_COLUMNS = [
    *("participant", "choice", "response", "trial", "condition"),
    *("items", "mean", "sd", "probe", "reference", *OF_ITEMS),
    *(
        f"{side}_{part}"
        for side in ("left", "right", "first", "second")
        for part in ("n", "mean", "sd", "items", *OF_ITEMS)
    ),
]
NUMBERED = re.compile(rf"(item|{'|'.join(OF_ITEMS)})_\d+")
ANYTHING = "*"


def _texts(value: Any) -> list[str]:
    return [str(own) for own in (value if isinstance(value, list) else [value])]


Texts = Annotated[list[str], BeforeValidator(_texts)]
Answer = Literal["left", "right", "first", "second", "above", "below", "ignore"]


class Mapping(Settings):
    """docs/responses.md describes each table."""

    columns: dict[str, Texts] = {}
    constants: dict[str, Any] = {}
    keys: dict[Answer, Texts] = {}
    keep: dict[str, Texts] = {}
    drop: dict[str, Texts] = {}
    header: Texts = []
    sheet: str | None = None
    skip: Texts = []
    names: str | None = None
    people: dict[str, Annotated[str, BeforeValidator(str)]] = {}
    repeats: Literal["refuse", "keep"] = "refuse"
    absolute: bool = False
    origin: Literal["top-left", "center"] = "top-left"

    @field_validator("columns", "constants")
    @classmethod
    def _standard_names(cls, table: dict[str, Any]) -> dict[str, Any]:
        for name in table:
            if name not in STANDARD_COLUMNS and not NUMBERED.fullmatch(name):
                raise ValueError(unknown("standard column", name, STANDARD_COLUMNS))
        return table

    @field_validator("keys")
    @classmethod
    def _one_meaning(cls, keys: dict[Answer, list[str]]) -> dict[Answer, list[str]]:
        codes = [key for own in keys.values() for key in set(map(key_code, own))]
        if len(set(codes)) < len(codes):
            raise ValueError("a key is given for two different answers.")
        return keys

    @field_validator("names")
    @classmethod
    def _source_of_names(cls, names: str | None) -> str | None:
        try:
            if names in (None, "file", "folder", "path") or re.compile(names or "").groups == 1:
                return names
        except re.error:
            pass
        raise ValueError("give file, folder, path, or a pattern with the name in (parentheses).")

    def over(self, base: Self) -> Self:
        """This mapping with what it lacks taken from another, unless it names columns itself."""
        if self.columns.keys() - {"participant", "condition"} or self.header:
            return self
        merged = base.model_dump()
        for name, value in self.model_dump(exclude_defaults=True).items():
            merged[name] = merged[name] | value if isinstance(value, dict) else value
        for column in self.drop.keys() & base.drop.keys():
            merged["drop"][column] = base.drop[column] + self.drop[column]
        return self.parse(merged, "--map")

    def lacking(self, table: Table) -> list[str]:
        """The standard names for which the table has none of the mapped columns."""
        return [name for name, own in self.columns.items() if not any(n in table for n in own)]

    def rename(self, table: Table) -> Table:
        """The table with the standard columns that it has added. They hide any of the same name."""
        added = []
        for name, alternatives in self.columns.items():
            if not (found := [table.column(own) for own in alternatives if own in table]):
                continue
            _, label, cells = found[0]
            for _, other_label, other in found[1:]:
                agree = ((cells == "") | (other == "") | (cells == other)).to_numpy()
                table.require(agree, other_label, f"differs from '{label}'. Map only one of them.")
                cells = cells.mask(cells == "", other)
            added.append((name, label, cells))
        for name, value in self.constants.items():
            added.append((name, name, pd.Series(str(value), table.lines, object)))
        hidden = set(map(column_key, [*self.columns, *self.constants]))
        kept = [column for column in table.columns if column_key(column[0]) not in hidden]
        return replace(table, columns=added + kept)

    def filters(self, table: Table) -> tuple[dict[str, np.ndarray], dict[str, bool]]:
        """The rows that each filter leaves out, by reason; and whether each value matched any."""
        left_out, matched = {}, dict[str, bool]()
        for kind, verb, filters in ("drop", "is", self.drop), ("keep", "is not", self.keep):
            for column, values in filters.items():
                each = {value: _matches(table, column, value) for value in values}
                matched |= {
                    f"{kind}.{column}={value}": bool(rows.any()) for value, rows in each.items()
                }
                rows = np.any([np.zeros(len(table), bool), *each.values()], axis=0)
                words = " or ".join({ANYTHING: "filled in", "": "empty"}.get(v, v) for v in values)
                left_out[f"{column} {verb} {words}"] = rows if kind == "drop" else ~rows
        return left_out, matched


def key_code(key: str) -> str:
    """The space bar is ' ' to jsPsych, and 'space' to PsychoPy."""
    return "space" if key == " " else literal(key)


def _matches(table: Table, column: str, value: str) -> np.ndarray:
    if value in (ANYTHING, ""):
        return (table.codes(column) != "") == (value == ANYTHING)
    return table.literals(column) == literal(value)


def load_mapping(source: str | Path | None = None, changes: Sequence[str] = ()) -> Mapping:
    """Load a mapping, which says what the columns of response files mean.

    Parameters
    ----------
    source : str or Path, optional
        A TOML file, or a preset's name for its own.
    changes : list of str
        As for --map, such as 'keys.left=f'. One without a table, 'choice=key_resp.keys', names a
        column. Changes to one entry add up. They replace the file's entry, except that rows to
        `drop` and files to `skip` add to it.

    Returns
    -------
    Mapping
        For `read_responses`, `psychometric` or `compare`.

    Examples
    --------
    >>> tob.load_mapping(changes=["choice=key_resp.keys"]).columns
    {'choice': ['key_resp.keys']}
    """
    data: dict[str, Any] = {}
    if str(source) in preset_names():
        data = load_design(str(source)).responses
    elif source is not None:
        data = read_toml(Path(source))
        data = data.get("responses", data)
    data = Mapping.parse(data, str(source)).model_dump()
    changed: set[tuple[str, str]] = set()
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise InputError(
                f"--map takes KEY=VALUE, such as choice=key_resp.keys, not '{change}'."
            )
        key = key.strip()
        table, _, name = (key if "." in key or key in data else f"columns.{key}").partition(".")
        if table not in data:
            raise InputError(f"--map: {unknown('table', table, data)}")
        if isinstance(data[table], dict) != bool(name):
            raise InputError(f"--map {key}: write {table}{'.NAME' * (not name)}=VALUE.")
        place = data[table] if name else data
        if table in ("keep", "drop"):
            name = next((own for own in place if column_key(own) == column_key(name)), name)
        entry, again = name or table, (table, name) in changed
        if table in ("columns", "keys", "keep", "drop", "header", "skip"):
            earlier = place.get(entry, []) if again or table in ("drop", "skip") else []
            place[entry] = earlier + _values(text)
        elif again and place[entry] != text:
            raise InputError(f"--map {key} is given twice. Give it once.")
        else:
            place[entry] = text
        changed.add((table, name))
    return Mapping.parse(data, "--map")


def _values(text: str) -> list[str]:
    """A TOML list or string, or values between commas. One character, even a comma, is itself."""
    if len(text) <= 1:
        return [text]
    if text[0] in "[\"'" and (parsed := parse_value(text)) != text:
        return _texts(parsed)
    return text.split(",")
