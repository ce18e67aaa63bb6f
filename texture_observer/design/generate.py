"""A design's trials. The same design and seed always give the same ones."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from .distributions import EXPERIMENT, MATCHING, TRAINING, NormalMixture, standardized
from .image_table import image_trials
from .placement import place
from .schema import Design
from .trials import Trials


def make_trials(design: Design) -> Trials:
    """The trials of the experiment. Those that image observers learn from have `training` set."""
    if design.images:
        return image_trials(design.images)
    rng = np.random.default_rng([design.seed, EXPERIMENT])
    if design.ensemble:
        probability = design.ensemble.conditions.probability
        return _numbered(_boundary_trials(design, rng, probability, design.ensemble.trials))
    return _numbered(_comparison_trials(design, rng))


def training_trials(design: Design) -> Trials:
    """The easiest trials: those of the experiment if it has any, else ones generated apart."""
    if design.images or (design.comparison and _has_training(design)):
        trials = make_trials(design)
        return trials[trials.table.training.to_numpy()]
    rng = np.random.default_rng([design.seed, TRAINING])
    if design.ensemble:
        mean = design.ensemble.conditions.mean
        easiest = (mean == mean.min()) | (mean == mean.max())
        trials = _boundary_trials(design, rng, easiest / easiest.sum(), design.training.examples)
    else:
        assert design.comparison
        pairs, ratio = design.comparison.judged_pairs, design.training.ratio
        easy = pairs[_is_easy(design, pairs)]
        larger = easy.max() if len(easy) else np.exp(np.log(pairs).mean()) * np.sqrt(ratio)
        counts, rows = np.unique(design.comparison.set_sizes), np.arange(design.training.examples)
        judged = np.where((rows[:, None] + [0, 1]) % 2, larger / ratio, larger)
        sizes = counts[rows // 2 % len(counts)].repeat(2).reshape(-1, 2)
        trials = place(design, _draw_sides(design, rng, sizes, judged), rng, training=True)
    return _numbered(replace(trials, table=trials.table.assign(training=True)))


def matching_trials(design: Design, sizes: np.ndarray, judged: np.ndarray) -> Trials:
    """Fresh displays of the design, one for each row of set sizes and of means (or judged SDs)."""
    rng = np.random.default_rng([design.seed, MATCHING])
    return _numbered(place(design, _draw_sides(design, rng, sizes, judged), rng))


def _numbered(trials: Trials) -> Trials:
    table = trials.table.drop(columns="trial", errors="ignore")
    table.insert(0, "trial", np.arange(1, len(table) + 1))
    return replace(trials, table=table)


def _boundary_trials(
    design: Design, rng: np.random.Generator, probability: np.ndarray, total: int
) -> Trials:
    task = design.ensemble
    assert task
    mean, sd, _ = task.conditions
    counts = np.diff(np.round(np.cumsum(probability) * total), prepend=0).astype(int)

    def ensembles(source: NormalMixture, n: int) -> np.ndarray:
        def draw(rows: int) -> np.ndarray:
            return source.sample(rng, (rows, task.count))

        if not task.standardize:
            return draw(n)
        return standardized(draw, n, source.mean, source.total_sd, task.feature)

    conditions = zip(task.distributions, counts, strict=True)
    values = np.concatenate([ensembles(source, n) for source, n in conditions if n])
    level = mean.repeat(counts)
    columns = {"level": level, "mean": level + task.boundary, "sd": sd.repeat(counts)}
    table = pd.DataFrame({**columns, "training": False, "draw": np.arange(1, total + 1)})
    return place(design, Trials(table, values[:, None]), rng)


def _comparison_trials(design: Design, rng: np.random.Generator) -> Trials:
    task = design.comparison
    assert task
    pairs = task.judged_pairs
    judged = pairs.repeat(task.draws, axis=0)
    symmetric = sorted(map(tuple, pairs)) == sorted(map(tuple, pairs[:, ::-1]))
    if task.swap and not symmetric:
        raise InputError(f"{design.name}: comparison.swap needs levels that are symmetric about 0.")
    types: list[Trials] = []
    for i, sizes in enumerate(task.set_sizes):
        if task.swap and sizes[0] != sizes[1] and sizes[::-1] in task.set_sizes[:i]:
            types.append(_swapped(types[task.set_sizes.index(sizes[::-1])]))
            continue
        drawn = _draw_sides(design, rng, np.tile(sizes, (len(judged), 1)), judged)
        training = _is_easy(design, judged) & (sizes[0] == sizes[1])
        table = drawn.table.assign(training=training, draw=drawn.table.draw + i * len(judged))
        shuffled = replace(drawn, table=table)[np.arange(len(drawn)).repeat(task.shuffles)]
        types.append(place(design, shuffled, rng, shuffled.table.training.to_numpy()))
    return Trials.concatenate(types)


def _is_easy(design: Design, judged: np.ndarray) -> np.ndarray:
    return np.isclose(judged.max(axis=1) / judged.min(axis=1), design.training.ratio, rtol=1e-3)


def _has_training(design: Design) -> bool:
    task = design.comparison
    assert task
    equal = any(left == right for left, right in task.set_sizes)
    return equal and bool(_is_easy(design, task.judged_pairs).any())


def _draw_sides(
    design: Design, rng: np.random.Generator, sizes: np.ndarray, judged: np.ndarray
) -> Trials:
    """Item values for rows of (left, right) set sizes and judged statistics."""
    task = design.comparison
    assert task
    values = np.full((sizes.size, sizes.max()), np.nan)
    kinds = pd.DataFrame({"count": sizes.ravel(), "judged": judged.ravel()})
    for (count, statistic), rows in kinds.groupby(["count", "judged"]).indices.items():
        values[rows, :count] = _draw_values(design, rng, len(rows), count, statistic)
    table = pd.DataFrame({"level": np.log2(judged[:, 0] / judged[:, 1]).round(12) + 0.0})
    table[["left_n", "right_n"]] = sizes
    table[["left_mean", "right_mean"]] = np.full(judged.shape, task.mean) if task.mean else judged
    if task.judge == "sd":
        table[["left_sd", "right_sd"]] = judged
    table["draw"] = np.arange(1, len(table) + 1)
    return Trials(table, values.reshape(len(sizes), 2, -1))


def _draw_values(
    design: Design, rng: np.random.Generator, n: int, count: int, judged: float
) -> np.ndarray:
    task = design.comparison
    assert task and design.items
    return design.items.draw_values(rng, (n, count), *task.moments(judged), task.feature)


def _swapped(trials: Trials) -> Trials:
    """The same displays on the other sides, not flipped."""
    other = {"left": "right", "right": "left"}
    names = {c: "_".join(other.get(part, part) for part in c.split("_")) for c in trials.table}
    table = trials.table.rename(columns=names).assign(level=0.0 - trials.level)[list(names)]
    arrays = (trials.values, trials.x, trials.y, trials.extra)
    swapped = Trials(table, *(None if array is None else array[:, ::-1] for array in arrays))
    return swapped[np.argsort(swapped.level, kind="stable")]
