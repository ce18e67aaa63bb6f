"""Choosing trials in rounds, each against the rival as refitted to those chosen before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ... import limits
from ...design import Design, Trials, load_design
from ...errors import InputError
from ...fitting import Recording, record
from ...observers import Observer, Observers, make_observers, prepare
from ...progress import track
from ...tasks import Task, task_of
from ..simulated_people import LAPSE, added_noise
from .duel import Duel

ROUNDS = 10
CANDIDATES = {"pixels": 24, "choices": 100, "settings": 20}
"""For each trial of the design. There are fewer where each takes longer to judge."""
MOST_CANDIDATES = 200_000
AMONG_ORDINARY = 0.4
"""The share of the trials that are chosen, if an observer's prior is the design's distribution."""
HOPELESS = 100_000
"""Observers that need more trials a person than this can't be told apart."""


@dataclass(frozen=True, eq=False)
class Separation:
    """What `separate` gives. `write_stimuli` takes it in place of a design.

    Attributes
    ----------
    design, observers, noise
        What the trials were chosen for.
    trials : Trials
    chosen : bool array
        Whether each trial was picked. The others are ordinary ones.
    table : DataFrame
        For each observer as the truth: its evidence in bits a trial, and the trials needed.
    conclusion : str
        The same in words.

    Examples
    --------
    >>> design = tob.load_design("wyart", {"trials": 100})
    >>> len(tob.separate(design, ["leaky", "true-mean"]).trials)
    100
    """

    design: Design
    observers: list[Observer]
    trials: Trials
    chosen: np.ndarray
    """Whether each trial was picked. The others are ordinary ones."""
    table: pd.DataFrame
    """For each observer as the truth: its evidence in bits a trial, and the trials needed."""
    noise: float

    @property
    def conclusion(self) -> str:
        from ...report import separation_text

        return separation_text(self)


def separate(
    design: str | Path | Design,
    observers: Observers,
    *,
    noise: float | None = None,
    device: str = "cpu",
    jobs: int | None = None,
) -> Separation:
    """Choose trials that tell two observers apart: as many as the design has, and of its own kind.

    Parameters
    ----------
    design, device, jobs
        As for `run`.
    observers
        The two, with the parameters that they would have if they were true.
    noise
        As for `power`.

    Returns
    -------
    Separation
        The trials, and how many of them a person must do.

    Examples
    --------
    >>> design = tob.load_design("wyart", {"trials": 100})
    >>> tob.write_stimuli(tob.separate(design, ["leaky", "true-mean"]), "decisive").name
    'trials.csv'
    """
    design = load_design(design)
    task, pair = task_of(design), make_observers(design, observers)
    if len(pair) != 2:
        raise InputError(f"give two different observers to separate, such as A,B, not {len(pair)}.")
    if not task.repeatable:
        raise InputError(
            f"{design.name} lists its own images, so there are no fresh trials to choose from."
        )
    if noise is not None and not 0 < noise < np.inf:
        raise InputError(f"noise must be above 0, not {noise:g}.")
    plain = task.held_out_trials()
    prepare(pair, device, jobs)
    recordings = record(pair, candidates := _candidates(task, plain, pair))
    noise = added_noise(noise, recordings, task, plain)
    duels = [Duel(truth, rival, noise, LAPSE) for truth, rival in (recordings, recordings[::-1])]
    usual = np.arange(min(len(candidates), 4 * len(plain)) // len(plain) * len(plain))
    before = [duel.outcome(usual) for duel in duels]
    live = [
        duel
        for duel, (bits, _) in zip(duels, before, strict=True)
        if bits and not _contains(duel.rival, duel.truth)
    ]

    share = AMONG_ORDINARY if any(own.expects_design for own in pair) else 1
    sides = _sides(task, candidates)
    # At even steps through the design's own trials, and so through its cells.
    ordinary = np.linspace(0, len(plain) - 1, round((1 - share) * len(plain))).round().astype(int)
    rows = _choose(live, sides, ordinary, len(plain))
    after = [duel.outcome(rows) if duel in live else (0.0, np.inf) for duel in duels]
    if all(needed > HOPELESS for _, needed in after):
        raise InputError(
            f"{pair[0].name} and {pair[1].name} can't be told apart in {design.name}: refitted, "
            "each predicts the other's responses. Vary what they differ in, such as set sizes, "
            "SDs or order, or give them other [parameters]."
        )
    rows = np.sort(rows)
    trials = replace(candidates[rows], draws=np.arange(1, len(rows) + 1)).numbered()
    table = pd.DataFrame(
        [
            (
                duel.truth.observer.name,
                duel.rival.observer.name,
                *own,
                *(plainly if duel in live else own),
            )
            for duel, own, plainly in zip(duels, after, before, strict=True)
        ],
        columns=["truth", "rival", "bits", "trials_needed", "plain_bits", "plain_trials_needed"],
    )
    return Separation(design, pair, trials, ~np.isin(rows, ordinary), table, noise)


def _candidates(task: Task, plain: Trials, pair: Sequence[Observer]) -> Trials:
    """The design's own trials, and then fresh repeats of them."""
    kind = (
        "pixels"
        if any(own.sees_pixels for own in pair)
        else "choices"
        if task.asks_choice
        else "settings"
    )
    assert plain.values is not None
    most = min(MOST_CANDIDATES, limits.ITEM_VALUES // 4 // plain.values[0].size)
    limits.check(4 * len(plain), most, "candidate trials", "Give the design fewer trials.")
    return task.with_more(plain, min(CANDIDATES[kind] * len(plain), most))


def _contains(rival: Recording, truth: Recording) -> bool:
    simpler = rival.observer.simpler
    return bool(simpler and simpler.name == truth.observer.name)


def _sides(task: Task, trials: Trials) -> np.ndarray:
    """The sign of the right answer. In an adjustment it is taken from the middle of the means."""
    return np.sign(trials.level - (0 if task.asks_choice else np.median(trials.level)))


def _choose(duels: list[Duel], sides: np.ndarray, ordinary: np.ndarray, total: int) -> np.ndarray:
    """Trials with no right answer keep their share, and the others are half on each side."""
    rows, everything = ordinary, np.arange(len(sides))
    neither = round(np.mean(sides == 0) * total)
    wanted = {0: neither, 1: (total - neither) // 2, -1: math.ceil((total - neither) / 2)}
    for left in track(range(ROUNDS, 0, -1), "Choosing", ROUNDS):
        worth, so_far = np.zeros(len(sides)), rows if len(rows) else everything[:total]
        for duel in duels:
            each = duel.divergence(duel.refitted(so_far), everything).mean
            # The trials needed go as 1 / evidence, and this is how fast a candidate lowers them.
            worth += each / max(each[so_far].mean(), 1e-12) ** 2
        worth[rows] = -np.inf
        order = np.argsort(-worth, kind="stable")
        for side, count in wanted.items():
            lacking = min(count - np.sum(sides[rows] == side), total - len(rows))
            best = order[(sides[order] == side) & np.isfinite(worth[order])]
            rows = np.r_[rows, best[: max(0, math.ceil(lacking / left))]]
    return rows
