"""From one study's cells to its rows of the leaderboard."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...analysis.inference import ALPHA, Mean
from .cells import Cell, People

BASELINE = "true-mean"


def standings(cells: Mapping[str, Cell], people: People) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each observer, and each person's bits for each observer that applies."""
    trials = pd.Series(people["trials"])
    scores = pd.DataFrame(
        {name: cell["held_out"] for name, cell in cells.items() if "held_out" in cell}
    )
    bits = scores.sub(scores[BASELINE], axis=0).div(trials * np.log(2), axis=0)

    def gap(a: str, b: str) -> Mean:
        """a − b, with its error over people, and over the displays and training of both."""
        moved = np.subtract(cells[a]["deviations"], cells[b]["deviations"]) / (
            trials.sum() * np.log(2)
        )
        chance = Mean(0, np.sqrt(np.mean(moved**2)), min(cells[a]["df"], cells[b]["df"]))
        return Mean.combined([Mean.of(bits[a] - bits[b]), chance], [1, 1])

    best, rows = bits.mean().idxmax(), []
    for name, cell in cells.items():
        row = {
            "observer": name,
            "note": cell.get("refusal", ""),
            "best": name == best,
            "tied": False,
        }
        if name in bits:
            p = gap(best, name).p
            row |= dict(zip(("bits", "low", "high"), gap(name, BASELINE).interval, strict=True))
            row |= {"tied": not p < ALPHA, "p_best": p}
            if failed := cell["unconverged"]:
                row["note"] = f"{failed} of {cell['fits']} fits did not converge"
        rows.append(row)
    table = pd.DataFrame(rows).assign(people=len(trials), trials=trials.sum())
    each = bits.reset_index(names="participant").melt(
        "participant", var_name="observer", value_name="bits"
    )
    return table[
        ["observer", "bits", "low", "high", "best", "tied", "p_best", "people", "trials", "note"]
    ], each
