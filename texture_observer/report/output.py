"""A result's folder: its tables, its report, and result.json, which says what made them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..experiments import Result
from ..files import staged_folder, write_table
from .document import write_report

FORMAT = 1
MANIFEST = "result.json"


def write_result(result: Result, folder: str | Path) -> Path:
    """Write the tables as CSV, the figures as PDF and PNG, and report.html. Returns its path."""
    folder = Path(folder)
    with result_folder(folder, result.provenance | {"notes": result.notes}, result.inputs) as stage:
        for name, table in result.tables.items():
            write_table(table, stage / f"{name}.csv")
        write_report(result, stage)
    return folder / "report.html"


@contextmanager
def result_folder(
    folder: Path, provenance: dict[str, Any], inputs: Iterable[Path]
) -> Iterator[Path]:
    """Stage a result. It replaces an earlier one of the same command whole."""
    earlier, name = [], "stimuli.json" if provenance["command"] == "stimuli" else MANIFEST
    with suppress(OSError, ValueError, KeyError, TypeError):
        before = json.loads((folder / name).read_text("utf-8"))
        listed = before["files"] if before["command"] == provenance["command"] else []
        earlier = [
            folder / f for f in listed if (folder / f).resolve().is_relative_to(folder.resolve())
        ]
    with staged_folder(folder, inputs, earlier) as stage:
        yield stage
        files = sorted(p.relative_to(stage).as_posix() for p in stage.rglob("*") if p.is_file())
        manifest = {"format": FORMAT, **provenance, "files": files}
        (stage / name).write_text(json.dumps(manifest, indent=1, default=str), "utf-8")
