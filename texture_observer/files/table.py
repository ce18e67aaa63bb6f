"""A table of text cells, and their reading as numbers, lists and flags."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from .. import limits
from ..errors import InputError

MISSING = {"", "none", "nan", "na", "n/a", "#n/a", "null", "undefined", "[]", "-", "--"}
NUMBER = re.compile(r"[-+−]?([0-9]{1,40}[.,]?[0-9]{0,40}|[.,][0-9]{1,40})(e[-+]?0*[0-9]{1,2})?")
GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}").fullmatch
DECIMAL_COMMA = re.compile(r"[-−]?\d*,\d+").fullmatch
FLAGS = {
    **dict.fromkeys(["1", "true", "yes", "y", "x", "train", "training", "wahr", "vrai"], True),
    **dict.fromkeys(["0", "false", "no", "n", "", "test", "falsch", "faux"], False),
}


def column_key(name: str) -> str:
    """What 'Left N', 'left_n' and 'leftN' have in common."""
    return re.sub(r"[\W_]", "", name.casefold())


def literal(cell: object) -> str:
    """A key or category in one spelling: "['F']" is f, and 2.0, 02 and 2e0 are 2."""
    text = str(cell).strip().casefold()
    text = re.sub(r"""^\[\s*(['"]?)([^'"]*)\1\s*\]$""", r"\2", text) if text != "[]" else text
    if not NUMBER.fullmatch(text):
        return text
    number = Decimal(text.replace(",", ".").replace("−", "-"))
    # Seven digits hide the round-off of single precision, as in 0.30000001.
    return str(int(number)) if number == number.to_integral_value() else f"{float(number):.7g}"


def code(cell: object) -> str:
    """The same, with every way of writing a missing value as the empty text."""
    text = literal(cell)
    return "" if text in MISSING else text


@dataclass(frozen=True)
class Table:
    """Columns as (name, name in the file, cells). The cells' index is their line in the file."""

    path: Path
    columns: list[tuple[str, str, pd.Series]]
    skipped: Counter[str] = field(default_factory=Counter)
    unit: str = "line"
    """What the places in the file are called."""

    def __contains__(self, name: str) -> bool:
        return any(column_key(own) == column_key(name) for own, _, _ in self.columns)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def lines(self) -> pd.Index:
        return self.columns[0][2].index if self.columns else pd.Index([])

    @property
    def names(self) -> list[str]:
        return [name for name, _, _ in self.columns]

    def column(self, name: str) -> tuple[str, str, pd.Series]:
        found = [column for column in self.columns if column_key(column[0]) == column_key(name)]
        if not found:
            raise InputError(
                f"{self.path}: no column '{name}'. Its columns are: {', '.join(self.names)}."
            )
        if any(not other[2].equals(found[0][2]) for other in found[1:]):
            raise InputError(f"{self.path}: two different columns are named '{name}'. Rename one.")
        return found[0]

    def text(self, name: str) -> pd.Series:
        return self.column(name)[2]

    def select(self, rows: np.ndarray) -> Self:
        return replace(self, columns=[(a, b, cells.iloc[rows]) for a, b, cells in self.columns])

    def require(self, valid: np.ndarray, name: str, problem: str) -> None:
        """Stop at the first row that isn't valid, with its place and its cell."""
        if not valid.all():
            _, label, cells = self.column(name)
            row = int(np.argmin(valid))
            place = f"{self.path}, {self.unit} {cells.index[row]}, column '{label}'"
            raise InputError(f"{place}: {cells.iloc[row][:60]!r} {problem}")

    def codes(self, name: str) -> np.ndarray:
        return self._convert(name, code, object)

    def filled(self, name: str) -> np.ndarray:
        """Whether each cell has a value. Most are numbers, which need no closer look."""
        filled = np.isfinite(self._numbers(name))
        filled[~filled] = self.select(~filled).codes(name) != ""
        return filled

    def literals(self, name: str) -> np.ndarray:
        return self._convert(name, literal, object)

    def any_numbers(self, name: str) -> np.ndarray:
        """NaN for a cell that is not a number."""
        return self._convert(name, lambda cell: _number(cell.strip("[]")), float)

    def flags(self, name: str) -> np.ndarray:
        codes = pd.Series(self.codes(name)).map(FLAGS)
        self.require(codes.notna().to_numpy(), name, "is neither true nor false. Write 1 or 0.")
        return codes.to_numpy(bool)

    def numbers(self, name: str) -> np.ndarray:
        """Finite numbers, written with decimal points or with decimal commas."""
        if commas := dict.fromkeys(cell for cell in self.text(name).to_numpy() if "," in cell):
            # 1,250 is 1.25 if any number in the file, such as 0,5, can only have a decimal comma.
            others = (cell for _, _, cells in self.columns for cell in cells.unique())
            decimal = any(DECIMAL_COMMA(c) and not GROUPED(c) for c in chain(commas, others))
            doubtful = "." if decimal else ",."
            unclear = self._convert(name, lambda c: bool(GROUPED(c)) and c[-4] in doubtful, bool)
            self.require(
                ~unclear, name, "may have a thousands separator. Save numbers with decimal points."
            )
        values = self._numbers(name)
        self.require(np.isfinite(values), name, "is not a number. Correct it, or remove the row.")
        return values

    def lists(self, name: str) -> np.ndarray:
        """A list of numbers from each cell, as rows padded with NaN."""
        index, distinct = pd.factorize(self.text(name))
        lists = [_number_list(cell) for cell in distinct]
        sizes = np.array([len(values) for values in lists])
        limits.check_items(len(index), sizes.max(), f" in {self.path}")
        padded = np.full((len(lists), sizes.max()), np.nan)
        filled = np.arange(sizes.max()) < sizes[:, None]
        padded[filled] = np.concatenate(lists)
        valid = (np.isfinite(padded) == filled).all(axis=1) & (sizes > 0)
        self.require(valid[index], name, "is not a list of numbers such as [61.5, 70, 58].")
        return padded[index]

    def _numbers(self, name: str) -> np.ndarray:
        """NaN for a cell that is not a number. A column of plain ones is converted at once."""
        cells = self.text(name).to_numpy()
        with suppress(ValueError):
            if "_" not in "".join(cells):  # Python reads 1_000 as a number
                return np.where(cells == "", "nan", cells).astype(float)
        return self._convert(name, _number, float)

    def _convert(self, name: str, convert: Callable[[str], object], dtype: type) -> np.ndarray:
        index, distinct = pd.factorize(self.text(name))
        return np.array([convert(cell) for cell in distinct], dtype=dtype)[index]


def _number(cell: str) -> float:
    try:
        return float(cell.lstrip("'").replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        return np.nan


def _number_list(cell: str) -> list[float]:
    text = re.sub(r"np\.\w+|array|[\[\](){}'\"]", "", cell).strip()
    decimal_commas = re.search(r"[;|]|\d\s+-?\d", text)
    parts = re.split(r"[;|\s]+" if decimal_commas else r"[,\s]+", text)
    return [_number(part) for part in parts if part]
