"""The one result type: sections, with the design, settings and versions that made them."""

import platform
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from ..analysis import Section
from ..analysis.section import S, joined_tables
from ..design import Design

PACKAGES = ("texture-observer", "numpy", "scipy", "torch", "scikit-learn", "pillow", "plenoptic")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a command found. `result["shifts"]` is a table, and `write_result` saves them all.

    Attributes
    ----------
    command, design, settings, inputs
        What made it. `provenance` has these with the versions of the libraries.
    tables : dict of DataFrame
        By the names of their CSV files, which docs/commands.md lists.
    sections : list of Section
        The typed parts that hold those tables.
    conclusion, notes
        What its report opens with.

    Examples
    --------
    >>> result = tob.run("cain2018", "true-mean")
    >>> list(result.tables)[:2]
    ['shifts', 'curves']
    """

    command: str
    design: Design | None
    settings: dict[str, Any]
    sections: list[Section] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    def __repr__(self) -> str:
        return f"<Result of {self.command}: {', '.join(self.tables)}>"

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return joined_tables(self.sections)

    def find(self, kind: type[S]) -> list[S]:
        """The sections of one type: one for each condition."""
        return [section for section in self.sections if isinstance(section, kind)]

    @property
    def conclusion(self) -> str:
        """What the report opens with."""
        from ..report import conclusions

        return "\n".join(conclusions(self))

    @property
    def notes(self) -> list[str]:
        """What a reader must know to interpret the tables, in the report's words."""
        from ..report import notes

        return notes(self)

    @property
    def provenance(self) -> dict[str, Any]:
        return {
            "command": self.command,
            "settings": self.settings,
            "design": self.design and self.design.model_dump(mode="json", exclude_none=True),
            "inputs": [str(path) for path in self.inputs],
            "versions": {"python": platform.python_version(), **{p: version(p) for p in PACKAGES}},
        }
