"""One design run at every point of a grid of settings."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from .. import limits
from ..design import Design, load_design
from ..errors import InputError, NotApplicableError
from ..features import Extractor
from ..files import read_bytes, staged_file
from ..observers import Observer, answer, make_observers, observer_names, train
from ..parallel import job_count, map_processes
from ..tasks import task_of
from .observing import analyze_answers, held_out_trials, observer_notes
from .result import Result

Rows = list[dict[str, Any]]
READOUT = {"texture": {"features", "only", "without"}}
"""Settings that leave the statistics as they are. Points that differ only in these share them."""


def sweep(
    design: str | Path | Design,
    vary: Mapping[str, Sequence[Any]],
    observers: Sequence[str] | None = None,
    *,
    checkpoints: str | Path | None = None,
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Run every combination of the values in `vary`, such as ``{"pooling.size": [128, 256]}``.

    Each finished point is kept in the folder `checkpoints`, and is not run again.
    """
    design = load_design(design)
    if not vary or not all(vary.values()):
        raise InputError("give each setting to vary with its values: --vary pooling.size=128,256")
    limits.check(math.prod(map(len, vary.values())), limits.SWEEP_POINTS, "points", "Vary less.")
    keys = [design.full_key(key) for key in vary]
    if len(set(keys)) < len(keys):
        raise InputError("a setting is varied twice. Give all its values at once.")
    grid = [dict(zip(keys, values, strict=True)) for values in product(*vary.values())]
    points = [design.replace(changes) for changes in grid]
    files = [
        checkpoints and Path(checkpoints) / f"{_fingerprint(p, observers)}.json" for p in points
    ]
    done = {i: rows for i, file in enumerate(files) if file and (rows := _restore(file))}
    resumed, groups = len(done), defaultdict(list)
    for i, point in enumerate(points):
        if i not in done:
            groups[point.model_dump_json(exclude=READOUT)].append(i)
    threads = max(1, job_count(jobs) // max(1, len(groups)))
    work = partial(_run_points, names=observers, device=device, jobs=threads)
    tasks = [[points[i] for i in group] for group in groups.values()]
    for group, results in zip(
        groups.values(), map_processes(work, tasks, jobs, "Sweeping"), strict=True
    ):
        for i, rows in zip(group, results, strict=True):
            done[i] = rows
            if file := files[i]:
                with staged_file(file) as stage:
                    stage.write_text(json.dumps(rows))
    labels = [
        {k: v if isinstance(v, str | int | float) else json.dumps(v) for k, v in c.items()}
        for c in grid
    ]
    table = pd.DataFrame([labels[i] | row for i in range(len(grid)) for row in done[i]])
    if not {"shift", "accuracy"} & set(table):
        raise InputError(table.note.iloc[0])
    notes = [f"{resumed} of {len(grid)} points were taken from an earlier run."] if resumed else []
    settings = {
        "seed": design.seed,
        "vary": dict(zip(keys, map(list, vary.values()), strict=True)),
        "device": device,
    }
    table = table[[*table.columns.drop("note"), "note"]]
    return Result("sweep", design, settings, {"sweep": table}, notes, inputs=design.inputs)


def _run_points(
    designs: list[Design], names: Sequence[str] | None, device: str, jobs: int
) -> list[Rows]:
    extractor, trials = Extractor(designs[0], device, jobs), held_out_trials(designs[0])
    rows: list[Rows] = [[] for _ in designs]
    models: list[tuple[int, Observer]] = []
    for i, design in enumerate(designs):
        for name in observer_names(design, names):
            try:
                models.append((i, make_observers(design, [name], extractor)[0]))
            except NotApplicableError as error:
                rows[i].append({"source": name, "note": str(error)})
    observers = [model for _, model in models]
    train(observers)
    for (i, model), answers in zip(models, answer(observers, trials), strict=True):
        tables = analyze_answers(designs[i], trials, {model.name: answers})
        row = tables["summary" if designs[i].ensemble else "shifts"].to_dict("records")[0]
        rows[i].append(
            row | {"note": "; ".join(filter(None, [row.get("note"), *observer_notes([model])]))}
        )
    return rows


def _fingerprint(design: Design, observers: Sequence[str] | None) -> str:
    """Changes with anything that could change a point's result, down to a pixel of an input."""
    settings = (
        version("texture-observer"),
        design.model_dump_json(),
        observer_names(design, observers),
    )
    digest = hashlib.sha256(repr(settings).encode())
    for file in task_of(design).files():
        digest.update(read_bytes(file))
    return digest.hexdigest()[:32]


def _restore(file: Path) -> Rows | None:
    try:
        return json.loads(file.read_text())
    except (OSError, ValueError):
        return None
