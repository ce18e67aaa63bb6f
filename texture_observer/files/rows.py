"""The rows of a text, JSON or xlsx file, each with its place in the file."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import InputError, counted
from .text import read_bytes

SEPARATORS = ("\t", ";", ",", "|", " ")
HEAD_ROWS = 50
BACKSLASH_QUOTE = re.compile(r'\\"[^",;\t|\r\n]')
"""A quotation mark inside a cell, as OpenSesame writes it."""
LONE_SPACE = "\ue000"
"""Stands for a cell of one space while the spaces after separators are skipped."""
CUT_SHORT = ["\ue001"]
"""Stands for the cells of a last line that ends too soon, as after a crash."""

Row = tuple[int, list[str]]


def word_count(cells: list[str]) -> int:
    """The header is the first row with the most names in it: a title has fewer, as have data."""
    return len({cell for cell in cells if re.match(r"[^\w\[(]*[^\W\d]", cell)})


def text_rows(path: Path, text: str, spaces: bool) -> Iterator[Row]:
    limits.check(text.count("\n") - HEAD_ROWS, limits.TRIALS, f"rows in {path}", "Split the file.")
    csv.field_size_limit(limits.FILE_BYTES)  # jsPsych can save a whole image in a cell
    escape = "\\" if BACKSLASH_QUOTE.search(text) else None

    def reader(source: str, separator: str, strict: bool) -> Any:
        lines = io.TextIOWrapper(
            io.BytesIO(source.encode()), "utf-8"
        )  # a quarter of StringIO's size
        return csv.reader(
            lines, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=strict
        )

    def regularity(separator: str) -> tuple[bool, float, int]:
        """Whether most rows split alike, how many, and into how many names."""
        head = [cells for cells in islice(reader(start, separator, False), HEAD_ROWS) if any(cells)]
        width, count = max(Counter(map(len, head)).items(), key=lambda x: x[::-1], default=(0, 0))
        return (
            width > 1 and separator != " ",
            max(map(word_count, head), default=0),
            count * (width > 1),
        )

    start = text[:1_000_000]
    separator = max(SEPARATORS, key=regularity)
    if spaces:
        edge = re.escape(separator) + r"\r\n"
        text = re.sub(rf"(?<![^{edge}]) (?![^{edge}])", LONE_SPACE, text)
    source, line, width = reader(text, separator, True), 0, 0
    unended = 0 if text.endswith(("\n", "\r")) else len(re.findall(r"\r\n?|\n", text)) + 1
    try:
        for cells in source:
            if source.line_num > line + 1:
                _check_swallowed(path, line + 1, cells, separator, width)
            if source.line_num == unended > 2 and len(cells) < width and any(cells):
                cells = CUT_SHORT  # its last cell may be part of a number
            elif spaces:
                cells = [" " if cell == LONE_SPACE else cell for cell in cells]
            yield line + 1, cells
            line, width = source.line_num, len(cells) or width
    except csv.Error as error:
        never_closed = "end of data" in str(error)
        if never_closed and line + 1 == unended:
            yield unended, CUT_SHORT
            return
        fault = "is never closed. Close" if never_closed else "inside a cell is not doubled. Double"
        raise InputError(
            f"{path}, line {line + 1}: a quotation mark {fault} it, or remove it."
        ) from error


def _check_swallowed(path: Path, line: int, cells: list[str], separator: str, width: int) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for cell in cells:
        inner = cell.split("\n")[1:]
        if (
            width > 2
            and inner
            and all(row.count(separator) == width - 1 for row in inner[:-1] or inner)
        ):
            raise InputError(
                f"{path}, line {line}: a stray quotation mark makes one cell of the next "
                f"{counted(len(inner), 'row')}. Remove it."
            )


def json_rows(path: Path, text: str) -> Iterator[Row]:
    """A list of trials, as jsPsych saves it, or several lists in a row, as JATOS does."""
    records, decoder, position = list[Any](), json.JSONDecoder(), 0
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            value = value.get("trials", [value]) if isinstance(value, dict) else value
            records += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        yield 0, list(dict.fromkeys(re.findall(r'"(\w+)"\s*:', text[:100_000])))
        raise InputError(
            f"{path}: not valid JSON ({error}). Correct it there, or save it again."
        ) from error
    records = [record if isinstance(record, dict) else {} for record in records]
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check(len(records) * len(names), limits.CELLS, f"cells in {path}", "Split the file.")
    yield 0, names
    for number, record in enumerate(records, start=1):
        yield number, [_text(record.get(name)) for name in names]


def sheet_rows(path: Path, sheet: str | None) -> Iterator[Row]:
    try:
        sheets = _sheets(path)
    except InputError:
        raise
    except Exception as error:  # openpyxl's errors on a damaged file have no common type
        raise InputError(f"{path}: not a readable xlsx file. Save it again, or as CSV.") from error
    tables = [name for name, rows in sheets.items() if sum(len(cells) > 1 for _, cells in rows) > 1]
    if sheet is None and len(tables) <= 1:
        sheet = next(iter(tables or sheets))
    if sheet not in sheets:
        raise InputError(
            f"{path}: choose one of the sheets {', '.join(tables)}, with --map sheet=NAME."
        )
    return iter(sheets[sheet])


def _sheets(path: Path) -> dict[str, list[Row]]:
    """Each sheet's rows, to the last that holds something. A stray cell far below costs nothing."""
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    unpacked = sum(part.file_size for part in zipfile.ZipFile(data).infolist())
    limits.check(unpacked, limits.FILE_BYTES, f"unpacked bytes in {path}", "Save it as CSV.")
    sheets: dict[str, list[Row]] = {}
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of styles it can't read
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = sheets[sheet.title] = []
            last = cells_read = 0
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                cells = list(map(_text, values))
                while cells and cells[-1] == "":
                    cells.pop()
                if any(map(str.strip, cells)):
                    rows += [(empty, []) for empty in range(last + 1, line)] + [(line, cells)]
                    last, cells_read = line, cells_read + len(cells)
                    limits.check(cells_read, limits.CELLS, f"cells in {path}", "Save it as CSV.")
    return sheets


def _text(value: object) -> str:
    return (
        "" if value is None else json.dumps(value) if isinstance(value, list | dict) else str(value)
    )
