"""People's shifts and curves, one by one and as a group."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betainc

from ..analysis import accuracy, curve_tables, shift_row
from ..design import Trials
from ..errors import InputError
from ..parallel import job_count, map_processes
from ..responses import Mapping, Responses, read_responses
from .result import Result, Tables, stack

GROUP = "group"
Files = str | Path | Iterable[str | Path]


def psychometric(
    responses: Responses | Files,
    mapping: Mapping | None = None,
    *,
    lapse: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Result:
    """Each person's and the group's shift and curves. The lapse rate is fitted unless given."""
    if not isinstance(responses, Responses):
        responses = read_responses(responses, mapping)
    if responses.columns.ensembles == 1:
        raise InputError(
            f"{responses.files[0]}: these trials have one ensemble, and so no shift. "
            "Analyze them with: texture-observer compare DESIGN FILE"
        )
    usable, unusable = screen(responses)
    tables = analyze_people(usable, unusable, lapse, seed, jobs) | {"left_out": responses.left_out}
    settings = {"seed": seed, "lapse": lapse, "sides": responses.columns.answers}
    return Result(
        "psychometric", None, settings, tables, screening_notes(unusable), inputs=responses.files
    )


def screen(responses: Responses) -> tuple[Responses, dict[str, str]]:
    """The responses that can be analyzed, and for each person left out, the reason."""
    answers, unusable = responses.columns.answers, {}
    for name, rows in responses.people().items():
        choices, own = responses.choices[rows], responses.trials[rows]
        if name == GROUP:
            raise InputError(
                f"a participant is named '{GROUP}', as the group's rows are. Rename them."
            )
        if np.ptp(choices) == 0:
            unusable[name] = f"no PSE: always chose {answers[0] if choices[0] else answers[1]}"
        elif _swapped_keys(own.level, own.count_ratio, choices):
            unusable[name] = (
                f"only {accuracy(own.level, choices):.0%} right, far below chance. Are the keys "
                f"for {answers[0]} and {answers[1]} swapped? If so, exchange them with --map "
                f"keys.{answers[0]}=…"
            )
    kept = ~responses.labels.participant.isin(unusable).to_numpy()
    if not kept.any():
        reasons = "\n".join(f"  {name}: {why}" for name, why in list(unusable.items())[:10])
        raise InputError(f"{responses.files[0]}: nobody can be analyzed.\n{reasons}")
    return responses[kept], unusable


def screening_notes(unusable: dict[str, str]) -> list[str]:
    return [f"{name} is left out: {why}" for name, why in unusable.items()]


def _swapped_keys(level: np.ndarray, count_ratio: np.ndarray, choices: np.ndarray) -> bool:
    """Significantly below chance, and not just by a strong bias: choices fall with the level."""
    count = np.count_nonzero(level)
    right = np.sum((level != 0) & ((level > 0) == (choices == 1)))
    if right == count or betainc(count - right, right + 1, 0.5) >= 0.005:
        return False
    predictors = np.c_[level, count_ratio, np.ones(len(level))]
    return bool(np.linalg.lstsq(predictors, choices)[0][0] < 0)


def analyze_people(
    responses: Responses, unusable: dict[str, str], lapse: float | None, seed: int, jobs: int | None
) -> Tables:
    """The group is the pooled fit, with a bootstrap over people."""
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}.")
    people, options = responses.people(), {"lapse": lapse, "seed": seed}
    tasks = {
        (name, "participant"): (
            responses.trials[rows].without_items(),
            responses.choices[rows],
            options,
        )
        for name, rows in people.items()
    }
    if len(people) > 1:
        pooled = options | {
            "clusters": responses.labels.participant.factorize()[0],
            "equal_clusters": True,
        }
        tasks = {
            (GROUP, GROUP): (responses.trials.without_items(), responses.choices, pooled)
        } | tasks
    workers = min(job_count(jobs), 1 + len(tasks) // 16)  # starting one costs about eight people
    parts = dict(
        zip(tasks, map_processes(_analyze, list(tasks.values()), workers, "Fitting"), strict=True)
    )
    for name, why in unusable.items():
        parts[name, "participant"] = {"shifts": pd.DataFrame([{"method": "none", "note": why}])}
    return stack(parts, "source", "kind")


def _analyze(task: tuple[Trials, np.ndarray, dict[str, Any]]) -> Tables:
    trials, choices, options = task
    shifts = pd.DataFrame([shift_row(trials, choices, **options)])
    return {"shifts": shifts} | curve_tables(trials, choices, **options)
