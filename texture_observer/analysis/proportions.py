"""The points behind a curve: the share of one answer at each level."""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from .cells import RESOLUTION, Cells
from .protocol import Outcomes

PLOTTED_LEVELS = 32
Z = ndtri(0.975)


def proportions(level: np.ndarray, outcomes: Outcomes) -> pd.DataFrame:
    """With 95% intervals, except where decision values show that the answers are not drawn."""
    bins = PLOTTED_LEVELS if len(np.unique(level.round(2))) > PLOTTED_LEVELS else RESOLUTION
    cells = Cells.count(level, 0 * level, outcomes.values, outcomes.weights, bins)
    trials, share = np.bincount(cells.index), cells.mean(outcomes.values)
    table = pd.DataFrame({"level": cells.level, "trials": trials, "proportion": share})
    if outcomes.decision is not None:
        return table.assign(low=np.nan, high=np.nan)
    low, high = _wilson(share, trials if outcomes.clusters is None else _worth(cells, outcomes))
    return table.assign(low=low, high=high)


def _wilson(share: np.ndarray, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unlike ± 2 SE, it has a width at 0 and 1."""
    center = share + Z**2 / (2 * trials)
    reach = Z * np.sqrt(share * (1 - share) / trials + (Z / (2 * trials)) ** 2)
    low, high = ((center + sign * reach) / (1 + Z**2 / trials) for sign in (-1, 1))
    return low.clip(0, share), high.clip(share, 1)


def _worth(cells: Cells, outcomes: Outcomes) -> np.ndarray:
    """The independent trials that would be as sure (Korn & Graubard, 1998). NaN of one person."""
    assert outcomes.clusters is not None
    successes, totals = cells.by_cluster(outcomes.clusters, outcomes.values)
    share, people = cells.mean(outcomes.values), (totals > 0).sum(axis=0)
    independent = cells.totals**2 / np.bincount(cells.index, cells.weights**2)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = ((successes - share * totals) ** 2).sum(axis=0) / cells.totals**2
        worth = share * (1 - share) / (variance * people / (people - 1))
    worth = np.fmin(worth * (Z / stdtrit(people - 1, 0.975)) ** 2, independent)
    return np.where(people > 1, worth, np.nan)
