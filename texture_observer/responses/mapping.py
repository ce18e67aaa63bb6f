"""Mappings from a laboratory's own columns and key codes to the standard ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, field_validator

from ..design import load_design, preset_names
from ..errors import InputError, unknown
from ..files import Settings, Table, assign, code, column_key, parse_value, read_toml

STANDARD_COLUMNS = [
    "participant",
    "choice",
    "response",
    "trial",
    "condition",
    "items",
    "mean",
    "sd",
    "reference",
    *(
        f"{s}_{part}"
        for s in ("left", "right", "first", "second")
        for part in ("n", "mean", "sd", "items")
    ),
]

Texts = Annotated[
    list[str], BeforeValidator(lambda v: [str(x) for x in (v if isinstance(v, list) else [v])])
]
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

    @field_validator("columns", "constants")
    @classmethod
    def _standard_names(cls, table: dict[str, Any]) -> dict[str, Any]:
        for name in table:
            if name not in STANDARD_COLUMNS and not re.fullmatch(r"item_\d+", name):
                raise ValueError(unknown("standard column", name, STANDARD_COLUMNS))
        return table

    @field_validator("keys")
    @classmethod
    def _one_meaning(cls, keys: dict[Answer, list[str]]) -> dict[Answer, list[str]]:
        codes = [key for own in keys.values() for key in set(map(code, own))]
        if len(set(codes)) < len(codes):
            raise ValueError("a key is given for two different answers.")
        return keys

    def rename(self, table: Table) -> Table:
        """The table with the standard columns added. They hide any of the same name."""
        added = []
        for name, alternatives in self.columns.items():
            found = [table.column(own) for own in alternatives if own in table]
            if not found:
                raise InputError(
                    f"{table.path}: no column {' or '.join(map(repr, alternatives))} for '{name}'. "
                    f"Its columns are: {', '.join(table.names)}. Add the right one to the mapping."
                )
            _, label, cells = found[0]
            for _, other_label, other in found[1:]:
                agree = ((cells == "") | (other == "") | (cells == other)).to_numpy()
                table.require(agree, other_label, f"differs from '{label}'. Map only one of them.")
                cells = cells.mask(cells == "", other)
            added.append((name, label, cells))
        for name, value in self.constants.items():
            added.append((name, name, pd.Series(str(value), table.lines, object)))
        hidden = {column_key(name) for name, _, _ in added}
        kept = [column for column in table.columns if column_key(column[0]) not in hidden]
        return replace(table, columns=added + kept)

    def filters(self, table: Table) -> dict[str, np.ndarray]:
        """For each filter's description, the rows that it leaves out."""

        def matches(name: str, values: list[str]) -> np.ndarray:
            codes = table.codes(name)
            return codes != "" if "*" in values else np.isin(codes, list(map(code, values)))

        def wording(values: list[str]) -> str:
            return "filled in" if "*" in values else " or ".join(values)

        return {
            **{f"{n} is {wording(v)}": matches(n, v) for n, v in self.drop.items()},
            **{f"{n} is not {wording(v)}": ~matches(n, v) for n, v in self.keep.items()},
        }


def load_mapping(source: str | Path | None = None, changes: Sequence[str] = ()) -> Mapping:
    """A mapping from a TOML file or a preset's name, with changes such as 'keys.left=f'.

    A change without a table, 'choice=key_resp.keys', names a column.
    """
    data: dict[str, Any] = {}
    if str(source) in preset_names():
        data = load_design(str(source)).responses
    elif source is not None:
        data = read_toml(Path(source))
        data = data.get("responses", data)
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise InputError(
                f"--map takes KEY=VALUE, such as choice=key_resp.keys, not '{change}'."
            )
        path = key.split(".", 1) if "." in key or key in Mapping.model_fields else ["columns", key]
        value = parse_value(text)
        several = isinstance(value, str) and "," in value and path[0] not in ("constants", "sheet")
        assign(data, path, value.split(",") if several else value)
    return Mapping.parse(data, str(source or "--map"))
