"""The stimuli that people saw, as displays that observers can answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..design import Design, Trials, place
from ..fitting import Candidates
from ..observers import Answers, Observer, in_blocks
from ..tasks import TwoEnsembles

MATCHING_DISPLAYS = 32


@dataclass(frozen=True)
class StimuliSeen:
    displays: Trials
    """`per_stimulus` consecutive displays for each distinct stimulus."""
    per_stimulus: int
    index: np.ndarray
    """The stimulus of each of the people's trials."""
    note: str

    @classmethod
    def of(cls, design: Design, trials: Trials) -> Self:
        table = trials.table
        if design.images:
            index, first = _distinct(table[["trial"]])
            return cls(trials[first], 1, index, "Observers answered the images that people saw.")
        if trials.values is None:
            return cls._matching(design, trials)
        arrays = [
            a.reshape(len(a), -1)
            for a in (trials.values, trials.x, trials.y, trials.extra)
            if a is not None
        ]
        index, first = _distinct(pd.DataFrame(np.hstack([*arrays, table.filter(["reference"])])))
        note = "Observers answered the displays that people saw."
        if trials.x is None:
            note = (
                "Observers answered the item values that people saw. The files give no positions, "
                "so texture observers saw each trial in one random arrangement of the design's "
                "layout."
            )
        return cls(trials[first], 1, index, note)

    @classmethod
    def _matching(cls, design: Design, trials: Trials) -> Self:
        table = trials.table
        assert design.comparison
        judged = [f"{side}_{design.comparison.judge}" for side in ("left", "right")]
        index, first = _distinct(table[["left_n", "right_n", *judged]])
        displays = TwoEnsembles(design).matching(trials[first.repeat(MATCHING_DISPLAYS)])
        note = (
            "The files give only counts and means, so each observer is averaged over "
            f"{MATCHING_DISPLAYS} matching displays from the design for each of the {len(first)} "
            "conditions."
        )
        return cls(displays, MATCHING_DISPLAYS, index, note)

    def show(self, observers: list[Observer]) -> tuple[dict[str, Answers], dict[str, Candidates]]:
        """Each observer's answers to the displays, and its decision values for each stimulus."""
        displays = self.displays
        if any(observer.needs_training for observer in observers):
            displays = place(observers[0].design, displays)
        most = 1 if displays.values is None else displays.values.shape[2]

        def work(block: Trials) -> list[tuple[Answers, Candidates]]:
            return [
                (o.respond(block), Candidates.of(o, block, self.per_stimulus, most))
                for o in observers
            ]

        parts = dict(
            zip(
                (o.name for o in observers),
                zip(*in_blocks(work, displays), strict=True),
                strict=True,
            )
        )
        answers = {name: Answers(*np.hstack([a for a, _ in own])) for name, own in parts.items()}
        return answers, {name: Candidates.join([c for _, c in own]) for name, own in parts.items()}


def _distinct(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's index among the distinct rows, and where each of those first occurs."""
    index = pd.util.hash_pandas_object(rows, index=False).factorize()[0]
    return index, np.unique(index, return_index=True)[1]
