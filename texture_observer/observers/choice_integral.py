"""The probability that a Bayesian observer answers "above", integrated over its sensory noise.

Fixed quasi-random draws and a smoothed decision make it deterministic and smooth in the parameters.
docs/models/efficient-coding.md explains the method.
"""

from functools import lru_cache

import numpy as np

from .. import limits
from .base import Answers
from .interpolation import locate, lookup

DRAWS = 509  # a prime, as the lattice needs
QUANTILES = (np.arange(DRAWS) + 0.5) / DRAWS
RANK_TOLERANCE = 1e-3
CHUNK_VALUES = 2**18


@lru_cache(maxsize=64)
def noise_ranks(items: int) -> np.ndarray:
    """(items, draws): the quantile of each item's noise in each draw, on a shifted rank-1 lattice.

    Every item meets every quantile once. Each one's step is chosen in turn to minimize the
    worst-case error for smooth periodic integrands (the component-by-component construction).
    """
    orders = np.arange(1, DRAWS // 2 + 1)[:, None] * np.arange(DRAWS) % DRAWS
    x = orders / DRAWS
    kernels, product, chosen = 2 * np.pi**2 * (x * x - x + 1 / 6), np.ones(DRAWS), []
    for _ in range(items):
        chosen.append(np.argmin((kernels @ product).round(8)))
        product *= 1 + min(0.2, 2 / items) * kernels[chosen[-1]]
    return (orders[chosen] + np.random.default_rng(0).integers(DRAWS, size=(items, 1))) % DRAWS


def integrate_choices(
    offsets: np.ndarray,
    nodes: np.ndarray,
    evidence: np.ndarray,
    log_priors: np.ndarray,
    above: np.ndarray,
) -> Answers:
    """Answers to `offsets` (trials, items), padded with NaN.

    `evidence` (nodes, quantiles, conditions) is the log likelihood of each condition, given an item
    at that node that was measured with that quantile of the noise.
    """
    order = np.argsort(~above, kind="stable")
    loadings, basis = _factor(evidence)
    basis = np.ascontiguousarray(basis.transpose(0, 2, 1)[:, order])
    # Sorted items meet the same draws, so that their order in the display can't matter.
    offsets = np.sort(offsets, axis=1)
    counts, answers = np.isfinite(offsets).sum(axis=1), np.empty((2, len(offsets)))
    for count in np.unique(counts):
        size = count * basis.size
        limits.check(size, limits.FEATURE_VALUES, "table entries", "Use fewer items or conditions.")
        table = np.empty((count * len(basis) + 1, len(order), DRAWS), np.float32)
        for i, ranks in enumerate(noise_ranks(count)):
            basis.take(ranks, axis=2, out=table[i * len(basis) : (i + 1) * len(basis)], mode="clip")
        table[-1] = log_priors[order, None]
        rows = np.flatnonzero(counts == count)
        step = max(64, CHUNK_VALUES // table[0].size)
        for start in range(0, len(rows), step):
            chunk = rows[start : start + step]
            items = np.ones((len(chunk), len(table)), np.float32)
            items[:, :-1] = lookup(loadings, *locate(offsets[chunk, :count], nodes)).reshape(
                len(chunk), -1
            )
            joint = (items @ table.reshape(len(table), -1)).reshape(len(chunk), -1, DRAWS)
            ratio = _log_sum_exp(joint[:, : above.sum()]) - _log_sum_exp(joint[:, above.sum() :])
            answers[:, chunk] = _smoothed_decision(ratio, count)
    return Answers(*answers)


def _factor(evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evidence as loadings (nodes, rank) @ basis (rank, quantiles, conditions).

    It varies smoothly with the item's value, so a few components hold it to well below its noise,
    and summing a trial's items becomes one dense matrix product.
    """
    sample = evidence[:, 2::4].astype(float)
    sample -= sample.mean(axis=2, keepdims=True)  # what all conditions share cancels in the ratio
    noise = np.median(np.sqrt(sample.var(axis=1).mean(axis=1)))
    sample = sample.reshape(len(sample), -1)
    squares, vectors = np.linalg.eigh(sample @ sample.T / sample.size)
    # Components fade in and out, so that a change of rank is no step in the probabilities.
    weights = np.clip(np.sqrt(abs(squares)) / (RANK_TOLERANCE * noise + 1e-30) - 1, 0, 1)
    weights[-1] = 1
    kept = vectors[:, weights > 0].astype(np.float32)
    basis = (kept.T @ evidence.reshape(len(evidence), -1)).reshape(-1, *evidence.shape[1:])
    return kept * weights[weights > 0].astype(np.float32), basis


def _log_sum_exp(joint: np.ndarray) -> np.ndarray:
    """Over the conditions, in place: several times faster than scipy's."""
    peak = joint.max(axis=1)
    joint -= peak[:, None]
    np.maximum(joint, -80, out=joint)  # exp is slow on results too small to matter
    return np.log(np.exp(joint, out=joint).sum(axis=1)) + peak


def _smoothed_decision(ratio: np.ndarray, items: int) -> tuple[np.ndarray, np.ndarray]:
    """Replace each draw by a narrow Normal, shrunk to keep the mean and variance, and integrate."""
    h = min(0.5, 0.075 * items)  # few items need less, and their sum is further from Normal
    mean = ratio.mean(axis=1, keepdims=True)
    ratio -= mean
    width = h * np.sqrt(np.mean(ratio * ratio, axis=1, keepdims=True)) + 1e-12
    ratio *= (1 - h * h) ** 0.5 / width
    z = np.clip(ratio + mean / width, -10, 10)
    cdf = np.tanh(z * (0.7978846 + 0.0356774 * z * z))  # 2Φ(z) − 1, to 4e-4
    return mean[:, 0], 0.5 + 0.5 * cdf.mean(axis=1, dtype=float)
