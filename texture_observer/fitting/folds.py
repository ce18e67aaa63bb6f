"""Which of a person's trials each fit holds out. All observers get the same folds."""

from collections.abc import Iterator

import numpy as np

FOLDS = 20
REPEATS = 5
"""With this many, the seed moves a difference between observers far less than people do."""


def folds(cell: np.ndarray, seed: int, most: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of at most `most` folds: how many trials of each cell are held out, and are scored.

    A cell is the trials with one stimulus and one response. Where there are few, each trial is
    left out in turn, which takes only a fit for each cell and leaves nothing to the seed.
    """
    counts = np.bincount(cell)
    if len(counts) <= FOLDS * REPEATS:
        for start in range(0, len(counts), most):
            held_out = np.eye(len(counts))[start : start + most]
            yield held_out, held_out * counts
        return
    rng = np.random.default_rng([seed, len(cell)])
    dealt = [rng.permutation(cell) for _ in range(REPEATS)]
    parts = [order[fold::FOLDS] for order in dealt for fold in range(FOLDS)]
    for start in range(0, len(parts), most):
        held_out = np.array(
            [np.bincount(p, minlength=len(counts)) for p in parts[start : start + most]]
        )
        yield held_out, held_out / REPEATS
