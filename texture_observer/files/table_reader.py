"""Finding the table in a CSV, TSV or xlsx file: its separator, its header and its rows."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from .. import limits
from ..errors import InputError
from .table import Table
from .text import read_bytes, read_text

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
SEPARATORS = ("\t", ";", ",", "|", " ")
HEAD_ROWS = 50

Rows = Iterator[tuple[int, list[str]]]


def read_table(path: Path, header: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Read every cell as text. `header` names the columns of a file that has no header row."""
    if path.suffix.lower() in (".xls", ".ods", ".mat", ".psydat"):
        raise InputError(f"{path}: this format isn't read. Save the table as CSV or xlsx.")
    try:
        rows = _sheet_rows(path, sheet) if path.suffix.lower() == ".xlsx" else _text_rows(path)
        head = list(islice(rows, HEAD_ROWS))
        if not any(any(cells) for _, cells in head):
            raise InputError(f"{path}: the file is empty.")
        if not header:
            at = max(range(len(head)), key=lambda i: _word_count(head[i][1]))
            header, head = head[at][1], head[at + 1 :]
        return _collect(path, list(header), chain(head, rows))
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error}). Check its quotation marks.") from error


def _word_count(cells: list[str]) -> int:
    """The header is the first row with the most names in it: a title has fewer, as have data."""
    return len({cell for cell in cells if re.match(r"[^\w\[(]*[^\W\d]", cell)})


def _text_rows(path: Path) -> Rows:
    text = read_text(path)
    size = text.count("\n")
    limits.check(size - HEAD_ROWS, limits.TRIALS, f"rows in {path}", "Split the file.")

    def split(source: str, separator: str, strict: bool) -> Rows:
        lines = io.StringIO(source, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        return ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)

    def regularity(separator: str) -> tuple[bool, float, int]:
        """Whether most rows split alike, how many, and into how many names."""
        head = [c for _, c in islice(split(text[:100_000], separator, False), HEAD_ROWS) if any(c)]
        width, count = max(Counter(map(len, head)).items(), key=lambda x: x[::-1], default=(0, 0))
        names = max(map(_word_count, head), default=0)
        return width > 1 and separator != " ", names, count if width > 1 else 0

    return split(text, max(SEPARATORS, key=regularity), strict=True)


def _sheet_rows(path: Path, sheet: str | None) -> Rows:
    try:
        data = io.BytesIO(read_bytes(path))
        unpacked = sum(part.file_size for part in zipfile.ZipFile(data).infolist())
        limits.check(unpacked, limits.FILE_BYTES, f"unpacked bytes in {path}", "Save it as CSV.")
        sheets = pd.read_excel(data, sheet_name=None, header=None, dtype=str, na_filter=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl's errors on a damaged file have no common type
        raise InputError(f"{path}: not a readable xlsx file. Save it again, or as CSV.") from error
    tables = {name: cells for name, cells in sheets.items() if min(cells.shape) > 1}
    if sheet is None and len(tables) <= 1:
        sheet = next(iter(tables or sheets))
    if sheet not in sheets:
        raise InputError(
            f"{path}: choose one of the sheets {', '.join(tables)}, with --map sheet=NAME."
        )
    return enumerate(
        ([cell.strip() for cell in row] for row in sheets[sheet].fillna("#ERROR").to_numpy()),
        start=1,
    )


def _collect(path: Path, header: list[str], rows: Rows) -> Table:
    width, lines, body = len(header), [], []
    skipped: Counter[str] = Counter()
    shared: dict[str, str] = {}  # most cells repeat, and one copy of each saves most of the memory
    for line, cells in rows:
        if not any(cells):
            skipped["empty row"] += 1
        elif cells == header:
            skipped["repeated header"] += 1
        elif any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under a header of {width}. "
                "Put quotation marks round cells that contain the separator."
            )
        else:
            lines.append(line)
            cells = cells[:width] + [""] * (width - len(cells))
            body.append(list(map(shared.setdefault, cells, cells)))
    frame = pd.DataFrame(body, index=lines, columns=range(width), dtype=object)
    return Table(path, [(name, name, frame[i]) for i, name in enumerate(header) if name], skipped)
