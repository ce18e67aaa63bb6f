"""Scoring a person's trials by fits to their other trials. All observers get the same folds."""

from collections.abc import Iterator

import numpy as np

from .likelihood import Likelihood

FOLDS = 20
REPEATS = 5
"""With this many, the seed moves a difference between observers far less than people do."""
CONTENDING = 2
"""A maximum this far behind on a fold's training trials can't win there by being refitted."""
TOLERANCE = 1e-4
"""What a fold's last step may still promise. It is taken without being checked."""
BATCH_VALUES = 2**16


def cross_validate(
    peaks: list[tuple[Likelihood, np.ndarray]], cell: np.ndarray, seed: int
) -> tuple[float, bool]:
    """The held-out log-likelihood, and whether every fit converged.

    Each fold refits every local maximum that could win, and picks one by its training trials.
    """
    counts, starts = np.bincount(cell).astype(float), []
    for likelihood, theta in peaks:
        start = likelihood.maximize(theta[None], counts, with_prior=True)
        starts.append((likelihood, likelihood.correction_at(start.parameters[0], counts), start))
    scores = np.array([own.terms(start.parameters).log_likelihood[0] for own, _, start in starts])
    totals = np.array([start.values for *_, start in starts])
    size = likelihood.lattice(theta[None, : likelihood.own])[0].size
    total, converged = 0.0, True
    for held_out, scored in folds(cell, seed, max(1, BATCH_VALUES // size)):
        before = totals - scores @ held_out.T  # (peaks, folds), on the training trials
        trained, tested = np.full((2, *before.shape), -np.inf)
        for i, (likelihood, correction, start) in enumerate(starts):
            rows = np.flatnonzero(before[i] > before.max(axis=0) - CONTENDING)
            if len(rows):
                theta = start.parameters.repeat(len(rows), axis=0)
                fits = likelihood.maximize(
                    theta, counts - held_out[rows], True, None, TOLERANCE, correction
                )
                trained[i, rows] = fits.values
                tested[i, rows] = likelihood.weighted_scores(fits.next_parameters, scored[rows])
                converged &= bool(fits.converged.all())
        total += np.take_along_axis(tested, trained.argmax(axis=0)[None], axis=0).sum()
    return float(total), converged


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
