"""Sections: the typed parts that a result is made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar

import pandas as pd

S = TypeVar("S", bound="Section")
Condition = tuple[tuple[str, str], ...]
"""The value in each column that the data are split by."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Section:
    """Numbers and facts, without prose. Each field that is a table is saved under its name."""

    measures: ClassVar[tuple[str, ...]] = ()
    """The columns of `overview` on which conditions are compared."""
    condition: Condition = ()

    @property
    def overview(self) -> pd.DataFrame | None:
        """A row for each source, if the section can be put so briefly."""
        return None

    @property
    def averageable(self) -> pd.DataFrame | None:
        """The overview, without the values that are too wild to be averaged over people."""
        return self.overview

    @property
    def unused(self) -> dict[tuple[str, str], int]:
        """How many trials a part of the analysis had to leave out, by that part and the reason."""
        return {}

    def tables(self) -> dict[str, pd.DataFrame]:
        values = {own.name: getattr(self, own.name) for own in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}

    @staticmethod
    def stack(parts: Mapping[Any, S], *labels: str) -> S:
        """Join sections of tables, with columns in front that say which part each row is from."""
        first = next(iter(parts.values()))
        joined: dict[str, Any] = {
            name: pd.concat(
                {k: part.tables()[name] for k, part in parts.items()}, names=[*labels, None]
            )
            .reset_index(list(labels))
            .reset_index(drop=True)
            for name in first.tables()
        }
        return type(first)(**joined)


def joined_tables(sections: Iterable[Section]) -> dict[str, pd.DataFrame]:
    """The sections' tables by name, those of all conditions one below another."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for section in sections:
        for name, table in section.tables().items():
            parts.setdefault(name, []).append(with_condition(table, section.condition))
    return {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}


def with_condition(table: pd.DataFrame, condition: Condition) -> pd.DataFrame:
    """The condition's columns come first. A column of the same name gives way, as `own_NAME`."""
    table = table.rename(columns={column: f"own_{column}" for column, _ in condition})
    for position, (column, value) in enumerate(condition):
        table.insert(position, column, value)
    return table


def label(condition: Condition) -> str:
    return ", ".join(value for _, value in condition)


def note_last(table: pd.DataFrame) -> pd.DataFrame:
    return table[[*table.columns.drop("note"), "note"]]
