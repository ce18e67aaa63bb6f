"""Results in the terminal. Users' text is never read as markup."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

import texture_observer as tob

if TYPE_CHECKING:
    import pandas as pd

    from ..experiments import Result


def print_table(title: str, table: "pd.DataFrame") -> None:
    console = Console()
    console.width = console.width if console.is_terminal else 200
    view = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name in table:
        view.add_column(Text(name), overflow="fold")
    for row in table.to_numpy():
        view.add_row(*map(Text, row))
    console.print(Text(title, "bold"), view)


def check_result_folder(folder: Path, command: str, inputs: list[Path], replace: bool) -> None:
    from ..report import check_result_folder

    check_result_folder(folder, command, inputs, replace)


def finish(result: "Result", folder: Path, replace: bool) -> None:
    """Write the result, and print its summary."""
    from ..report import conclusions, notes, summary_tables

    report = tob.write_result(result, folder, replace=replace)
    for title, table in summary_tables(result):
        print_table(title, table)
    for line in *conclusions(result), *notes(result):
        print(line)
    print(f"Report: {report}")
