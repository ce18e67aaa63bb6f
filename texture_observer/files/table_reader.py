"""Finding the table in a file: its header and its rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import InputError
from .rows import CUT_SHORT, HEAD_ROWS, Row, json_rows, sheet_rows, text_rows, word_count
from .table import Table
from .text import read_text

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".json")
MOST_SHARED = 500_000
OTHER_FORMATS = (".xls", ".ods", ".mat", ".psydat")


class TableError(InputError):
    """A file that can't be read to its end. `start` is the table as far as it could be."""

    def __init__(self, message: str, start: Table) -> None:
        super().__init__(message)
        self.start = start


def read_table(
    path: Path, header: Sequence[str] = (), sheet: str | None = None, spaces: bool = False
) -> Table:
    """Read every cell as text.

    `header` names the columns of a file that has no header row. With `spaces`, a cell of one
    space is the key 'space', and is not empty.
    """
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"{path}: this format isn't read. Save the table as CSV or xlsx.")
    unit, rows, fault = "line", list[Row](), None
    shared: dict[str, str] = {}  # most cells repeat, and one copy of each saves most of the memory
    try:
        source, unit = _rows(path, sheet, spaces)
        for line, cells in source:
            cells = ["space" if cell == " " else cell for cell in cells] if spaces else cells
            cells = list(map(str.strip, cells))
            one_copy = shared.setdefault if len(shared) < MOST_SHARED else shared.get
            rows.append((line, list(map(one_copy, cells, cells))))
    except InputError as error:
        fault = str(error)
    table, too_wide = _collect(path, list(header), iter(rows), unit)
    if too_wide or fault:
        raise TableError(too_wide or fault or "", table)
    return table


def _rows(path: Path, sheet: str | None, spaces: bool) -> tuple[Iterator[Row], str]:
    if path.suffix.lower() == ".xlsx":
        return sheet_rows(path, sheet), "line"
    text = read_text(path)
    if path.suffix.lower() == ".json" or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return json_rows(path, text), "record"
    return text_rows(path, text, spaces), "line"


def _collect(path: Path, header: list[str], rows: Iterator[Row], unit: str) -> tuple[Table, str]:
    """The table, and what is wrong with the first row that has more cells than the header."""
    head = list(islice(rows, HEAD_ROWS))
    if head and not header:
        at = 0 if unit == "record" else max(range(len(head)), key=lambda i: word_count(head[i][1]))
        header, head = head[at][1], head[at + 1 :]
    width, lines, body, fault = len(header), [], [], ""
    skipped: Counter[str] = Counter()
    for line, cells in (*head, *rows):
        if not any(cells):
            skipped["empty row"] += 1
        elif cells == CUT_SHORT:
            skipped[f"the last line, {line}, is cut short"] += 1
        elif cells == header:
            skipped["repeated header"] += 1
        else:
            if any(cells[width:]) and not fault:
                fault = (
                    f"{path}, line {line}: {len(cells)} cells under a header of {width}. "
                    "Put quotation marks round cells that contain the separator."
                )
            lines.append(line)
            body.append(
                cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))
            )
    frame = pd.DataFrame(body, index=lines, columns=range(width), dtype=object)
    columns = [(name, name, frame[i]) for i, name in enumerate(header) if name]
    return Table(path, columns, skipped, unit), fault
