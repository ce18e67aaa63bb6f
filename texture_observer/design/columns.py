"""Trials as the columns of a table, and back: the layout of trials.csv and of response files."""

import re

import numpy as np
import pandas as pd

from .. import limits
from ..errors import InputError
from ..files import Table, column_key
from .trials import Trials, stack_padded

SIDES = {"left-right": ("left", "right"), "first-second": ("first", "second")}
LISTS = {"values": "items", "x": "x", "y": "y", "extra": "extra"}


def name_sides(table: pd.DataFrame, sides: tuple[str, str]) -> pd.DataFrame:
    return table.rename(
        columns=lambda name: name.replace("left_", f"{sides[0]}_").replace("right_", f"{sides[1]}_")
    )


def trials_to_table(trials: Trials, sides: tuple[str, str] = SIDES["left-right"]) -> pd.DataFrame:
    """Everything needed to draw the trials again, with lists in cells as PsychoPy reads them."""
    table = name_sides(trials.table, sides)
    if "training" in table:
        table["training"] = table.training.astype(int)
    answers = sides if trials.two_sided else ("above", "below")
    columns = {"correct": np.select([trials.level > 0, trials.level < 0], answers, "either")}
    for attribute, name in LISTS.items():
        array = getattr(trials, attribute)
        if array is None:
            continue
        if name == "items" and not trials.two_sided:
            columns |= {f"item_{i + 1}": items for i, items in enumerate(array[:, 0].T)}
            continue
        prefixes = [f"{side}_" for side in sides] if trials.two_sided else [""]
        for prefix, rows in zip(prefixes, array.round(6).transpose(1, 0, 2), strict=True):
            columns[prefix + name] = np.array([str(r[~np.isnan(r)].tolist()) for r in rows], object)
    return pd.concat([table, pd.DataFrame(columns)], axis=1)


def item_columns(table: Table) -> list[str]:
    numbered = {
        int(match[1]): name
        for name in table.names
        if (match := re.fullmatch(r"item(\d+)", column_key(name)))
    }
    if numbered and max(numbered) - min(numbered) + 1 != len(numbered):
        raise InputError(f"{table.path}: a column is missing among item_1 … item_{max(numbered)}.")
    return [numbered[number] for number in sorted(numbered)]


def stimulus_columns(table: Table) -> tuple[tuple[str, ...], list[str]]:
    """The sides (none for one ensemble) and the columns that say what was shown, if any do."""
    for sides in SIDES.values():
        for parts in (["n", "mean"], ["items"]):
            names = [f"{side}_{part}" for side in sides for part in parts]
            if all(name in table for name in names):
                return sides, names
    return (), ["items"] if "items" in table else item_columns(table)


def trials_from_table(table: Table, judge: str = "mean") -> Trials:
    """Trials from a table that has `stimulus_columns`."""
    sides, names = stimulus_columns(table)
    prefixes = [f"{side}_" for side in sides] or [""]
    arrays = {
        attribute: stack_padded([table.lists(p + name)[:, None] for p in prefixes], axis=1)
        for attribute, name in LISTS.items()
        if all(p + name in table for p in prefixes) and (name == "items" or "draw" in table)
    }
    if not sides and "values" not in arrays:
        limits.check_items(len(table), len(names), f" in {table.path}")
        arrays["values"] = _item_values(table, names)[:, None]
    for attribute, array in arrays.items():
        values = arrays.get("values", np.empty(0))
        alike = np.zeros(len(table), bool)
        if array.shape == values.shape:
            alike = (np.isnan(array) == np.isnan(values)).all(axis=(1, 2))
        if attribute != "values":
            table.require(
                alike, prefixes[0] + LISTS[attribute], "must have an entry for each item."
            )
    if sides:
        columns = _two_sides(table, sides, arrays.get("values"), judge)
    else:
        columns = {n: table.numbers(n) for n in ("mean", "sd", "reference") if n in table}
    return Trials(pd.DataFrame(columns, index=range(len(table))), **arrays)


def trial_ids(table: Table) -> np.ndarray:
    ids = table.codes("trial")
    distinct = ~pd.Series(ids).duplicated().to_numpy() & (ids != "")
    table.require(distinct, "trial", "is missing or repeated. Each trial needs its own id.")
    return table.text("trial").to_numpy()


def _item_values(table: Table, names: list[str]) -> np.ndarray:
    """Empty cells at the end of a row make a smaller ensemble."""
    values = np.full((len(table), len(names)), np.nan)
    for i, name in enumerate(names):
        filled = table.codes(name) != ""
        values[filled, i] = table.select(filled).numbers(name)
    present = np.isfinite(values)
    for i, name in enumerate(names):
        table.require(present[:, i] | (~present[:, i:].any(axis=1) & (i > 0)), name, "is missing.")
    return values[:, present.any(axis=0)]


def _two_sides(
    table: Table, sides: tuple[str, ...], values: np.ndarray | None, judge: str
) -> dict[str, np.ndarray]:
    columns: dict[str, np.ndarray] = {}
    for i, (own, side) in enumerate(zip(SIDES["left-right"], sides, strict=True)):
        given = {}
        for part in ("n", "mean", "sd") if judge == "sd" else ("n", "mean"):
            name = f"{side}_{part}"
            if name in table or values is None:
                given[part] = table.numbers(name)
            else:
                name, items = f"{side}_items", values[:, i]
                count, mean = np.isfinite(items).sum(axis=1), np.nanmean(items, axis=1)
                squares = np.nansum((items - mean[:, None]) ** 2, axis=1)
                sd = np.sqrt(squares / np.maximum(count - 1, 1))
                given[part] = {"n": count, "mean": mean, "sd": sd}[part]
            table.require(given[part] > 0, name, f"must give a {side}_{part} above 0.")
            if part == "n":
                whole = (given["n"] % 1 == 0) & (given["n"] <= limits.ITEMS)
                table.require(whole, name, f"must be a whole number up to {limits.ITEMS}.")
                given["n"] = given["n"].astype(int)
        if values is not None:
            counted = np.isfinite(values[:, i]).sum(axis=1) == given["n"]
            table.require(counted, f"{side}_items", f"doesn't have {side}_n entries.")
            table.require(np.nanmin(values[:, i], axis=1) >= 0, f"{side}_items", "is below 0.")
        columns |= {f"{own}_{part}": value for part, value in given.items()}
    return {"level": np.log2(columns[f"left_{judge}"] / columns[f"right_{judge}"]), **columns}
