"""One design run at every point of a grid of settings."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from .. import limits
from ..analysis import Section
from ..analysis.section import note_last
from ..design import Design, load_design
from ..errors import InputError, NotApplicableError
from ..files import read_bytes
from ..observers import (
    Observer,
    Observers,
    check_parameters,
    chosen_observers,
    fingerprint,
    make_observer,
    prepare,
    tell_apart,
)
from ..parallel import job_count, map_processes
from ..tasks import task_of
from .checkpoints import Checkpoints
from .effects import check_effects, why_idle
from .observing import REPEATS_TRAINING, Session
from .result import Result

Rows = list[dict[str, Any]]
READOUT = {"texture": {"features", "only", "without"}}
"""Settings that leave the statistics as they are. Points that differ only in these share them."""


@dataclass(frozen=True, eq=False)
class Sweep(Section):
    sweep: pd.DataFrame
    keys: list[str]
    points: int
    resumed: int
    """The points that were taken from an earlier run."""


class Point(NamedTuple):
    """A design, the observers that can do it, and a row for each of those that can't."""

    design: Design
    observers: list[Observer]
    refusals: Rows

    @classmethod
    def at(cls, base: Design, changes: dict[str, Any], given: Observers) -> Self:
        design, observers, refusals = base.replace(changes), [], []
        for own in chosen_observers(design, given):
            try:
                observer = make_observer(design, own)
            except NotApplicableError as error:
                refusals.append({"source": getattr(own, "name", str(own)), "note": str(error)})
                continue
            # What is varied takes the place of a value that an observer was made with.
            varied = (name for name in observer.parameters if f"parameters.{name}" in changes)
            observers.append(observer.with_parameters(**{n: design.parameters[n] for n in varied}))
        check_parameters(design, observers)
        tell_apart(observers)
        return cls(design, observers, refusals)

    def fingerprint(self) -> str:
        """Changes with anything that could change the result, down to a pixel of an input."""
        parts = self.design.model_dump_json(), *map(fingerprint, self.observers), self.refusals
        digest = hashlib.sha256(repr(parts).encode())
        for file in task_of(self.design).files():
            digest.update(read_bytes(file))
        return digest.hexdigest()


def grid_points(
    design: Design, vary: Mapping[str, Sequence[Any]], observers: Observers
) -> tuple[list[dict[str, Any]], list[Point]]:
    """Every combination of the values, by their keys in full, and the point that each makes."""
    if not vary or not all(map(len, vary.values())):
        raise InputError("give each setting to vary with its values: --vary pooling.size=128,256")
    limits.check(math.prod(map(len, vary.values())), limits.SWEEP_POINTS, "points", "Vary less.")
    keys = [design.full_key(key) for key in vary]
    if len(set(keys)) < len(keys):
        raise InputError("a setting is varied twice. Give all its values at once.")
    if observers and "observers" in keys:
        raise InputError(
            "varying observers has no effect when they are also given. Do one or the other."
        )
    grid = [dict(zip(keys, values, strict=True)) for values in product(*vary.values())]
    points = [Point.at(design, changes, observers) for changes in grid]
    if len({point.design.model_dump_json() for point in points}) < len(points):
        raise InputError("a value is given twice, which would only repeat a row. Give each once.")
    return grid, points


def sweep(
    design: str | Path | Design,
    vary: Mapping[str, Sequence[Any]],
    observers: Observers = None,
    *,
    checkpoints: str | Path | None = None,
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Run a design at every combination of some settings.

    Parameters
    ----------
    design, observers, device, jobs
        As for `run`. An observer object is made anew for each point, with the same arguments.
    vary
        Settings and their values, such as ``{"pooling.size": [128, 256]}``.
    checkpoints
        A folder that keeps each finished point. One is run again only if its design, its files,
        or an observer's settings or code have changed.

    Returns
    -------
    Result
        `sweep` has a row for each point and observer.

    Examples
    --------
    >>> vary = {"parameters.count_weight": [0.25, 0.5]}
    >>> result = tob.sweep("cain2018", vary, "count-bias", jobs=1)
    >>> result["sweep"]["shift"].round(2).tolist()
    [0.25, 0.5]
    """
    design = load_design(design)
    grid, points = grid_points(design, vary, observers)
    keys = list(grid[0])
    check_effects(
        keys, [(point.design, point.observers) for point in points if point.observers], "sweep"
    )
    kept = Checkpoints(checkpoints)
    prints = [point.fingerprint() if checkpoints else "" for point in points]
    done = {i: rows for i, own in enumerate(prints) if (rows := kept.get(own))}
    resumed, groups = len(done), defaultdict(list)
    for i, point in enumerate(points):
        if i not in done:
            groups[point.design.model_dump_json(exclude=READOUT)].append(i)
    threads = max(1, job_count(jobs) // max(1, len(groups)))
    work = partial(_run_points, device=device, jobs=threads)
    tasks = [[points[i] for i in group] for group in groups.values()]
    for group, results in zip(
        groups.values(), map_processes(work, tasks, jobs, "Sweeping"), strict=True
    ):
        for i, rows in zip(group, results, strict=True):
            done[i] = rows
            kept.put(prints[i], rows)
    labels = [
        {k: v if isinstance(v, str | int | float) else json.dumps(v) for k, v in c.items()}
        for c in grid
    ]
    table = pd.DataFrame(
        [labels[i] | _with_idle(row, points[i], keys) for i in range(len(grid)) for row in done[i]]
    )
    if not any(point.observers for point in points):
        raise InputError(table.note.iloc[0])
    settings = {
        "seed": design.seed,
        "vary": dict(zip(keys, map(list, vary.values()), strict=True)),
        "device": device,
    }
    return Result(
        "sweep",
        design,
        settings,
        [Sweep(note_last(table), keys, len(grid), resumed)],
        design.inputs,
    )


def _run_points(points: list[Point], device: str, jobs: int) -> list[Rows]:
    """Points that share their displays. Their observers answer together, and are analyzed apart."""
    observers = [observer for point in points for observer in point.observers]
    if not observers:
        return [point.refusals for point in points]
    task = task_of(points[0].design)
    prepare(observers, device, jobs)
    session = Session.of(task, observers, task.with_more(task.held_out_trials()))
    rows = (_row(replace(session, recordings=[own])) for own in session.recordings)
    return [point.refusals + [next(rows) for _ in point.observers] for point in points]


def _row(session: Session) -> dict[str, Any]:
    sections, training = session.analyze(), session.recordings[0].observer.training
    overviews = [own.overview.to_dict("records")[0] for own in sections if own.overview is not None]
    row: dict[str, Any] = {}
    for overview in overviews:  # where two have a column, it is the first that has a value
        row |= {
            name: value
            for name, value in overview.items()
            if row.get(name) in (None, "none") or pd.isna(row[name])
        }
    counts = {REPEATS_TRAINING: int((~session.tested).sum())}
    counts |= {f"{scope}: {why}": n for own in sections for (scope, why), n in own.unused.items()}
    notes = [row.get("note"), *(f"{n} left out ({why})" for why, n in counts.items() if n)]
    if training and training.inseparable:
        notes.append(f"{training.inseparable} of {training.sets} training sets are not separable")
    return row | {"note": "; ".join(filter(None, notes))}


def _with_idle(row: dict[str, Any], point: Point, keys: list[str]) -> dict[str, Any]:
    """Say which varied settings do nothing in this row, though they do in others."""
    own = [observer for observer in point.observers if observer.name == row["source"]]
    idle = [
        f"{key} has no effect" for key in keys if own and why_idle(key, point.design, own, "sweep")
    ]
    return row | {"note": "; ".join(filter(None, [row["note"], *idle]))}
