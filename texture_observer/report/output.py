"""A result's folder: its tables, its report, and result.json, which says what made them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..experiments import Result
from ..files import staged_folder, write_table

FORMAT = 1
MANIFEST = "result.json"


def write_result(result: Result, folder: str | Path) -> Path:
    """Write every table as CSV, the figures as PDF and PNG, and report.html, whose path is returned."""
    from .pages import write_report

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
    """Stage a result. It replaces an earlier one in the folder whole, and touches no other file."""
    earlier, name = [], "stimuli.json" if provenance["command"] == "stimuli" else MANIFEST
    try:
        listed = (folder / file for file in json.loads((folder / name).read_text("utf-8"))["files"])
        earlier = [file for file in listed if file.resolve().is_relative_to(folder.resolve())]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    with staged_folder(folder, inputs, earlier) as stage:
        yield stage
        files = sorted(p.relative_to(stage).as_posix() for p in stage.rglob("*") if p.is_file())
        manifest = {"format": FORMAT, **provenance, "files": files}
        (stage / name).write_text(json.dumps(manifest, indent=1, default=str), "utf-8")
