"""The one result type: tables, with the design, settings and versions that made them."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..design import Design
from ..images import Region

PACKAGES = ("texture-observer", "numpy", "scipy", "torch", "scikit-learn", "pillow", "plenoptic")
Tables = dict[str, pd.DataFrame]


class Display(NamedTuple):
    """An example trial: its panels (0–255), and the pooling regions of each."""

    title: str
    panels: list[np.ndarray]
    regions: list[list[Region]]


@dataclass
class Result:
    """`result["shifts"]` is a table. `write_result` saves each as a CSV file, with a report."""

    command: str
    design: Design | None
    settings: dict[str, Any]
    tables: Tables = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What a reader must know to interpret the tables."""
    conclusion: str = ""
    displays: list[Display] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    def __repr__(self) -> str:
        return f"<Result of {self.command}: {', '.join(self.tables)}>"

    @property
    def provenance(self) -> dict[str, Any]:
        return {
            "command": self.command,
            "settings": self.settings,
            "design": self.design and self.design.model_dump(mode="json", exclude_none=True),
            "inputs": [str(path) for path in self.inputs],
            "versions": {"python": platform.python_version(), **{p: version(p) for p in PACKAGES}},
        }


def stack(parts: Mapping[Any, Tables], *labels: str) -> Tables:
    """Join tables of the same name, with columns in front that say which part each row is from."""
    names = dict.fromkeys(name for tables in parts.values() for name in tables)
    return {
        name: pd.concat({k: t[name] for k, t in parts.items() if name in t}, names=[*labels, None])
        .reset_index(list(labels))
        .reset_index(drop=True)
        for name in names
    }
