"""Figures of the leaderboard, and of each study's main effect."""

import numpy as np
import pandas as pd
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ...experiments.leaderboard.board import PEOPLE
from .font import FULL
from .style import COLORS, DASHES, legend_below, panels

AXES = {
    "count": ("log₂(first count / second count)", "P(first)"),
    "rank": ("Rank or quarter, from the smallest", "Weight"),
    "bin": ("Value − reference", "Weight"),
    "order": ("Order in time", "Weight"),
    "place": ("Place, clockwise from top", "Weight"),
}
BOLD: dict = {"family": FULL, "weight": "bold"}
DEEPEST = 100
"""In thousandths of a bit: colors are full at this, and even from 0 to a twentieth of it."""


def leaderboard_figure(table: pd.DataFrame) -> Figure:
    """Observers by studies, in thousandths of a bit a trial."""
    studies, observers = table.study.unique(), table.observer.unique()
    figure, (ax,) = panels(1, size=(1.5 + 0.74 * len(studies), 0.55 + 0.24 * len(observers)))
    values = (
        1000 * table.pivot(index="observer", columns="study", values="bits").loc[observers, studies]
    )
    norm = SymLogNorm(DEEPEST / 20, vmin=-3 * DEEPEST, vmax=3 * DEEPEST)
    ax.imshow(values.clip(-DEEPEST, DEEPEST), cmap="RdBu", norm=norm, aspect="auto", alpha=0.7)
    for row in table.itertuples():
        x, y = list(studies).index(row.study), list(observers).index(row.observer)
        text = "·" if np.isnan(row.bits) else f"{1000 * row.bits:z.1f}".replace("-", "−")
        ax.text(x, y, text, ha="center", va="center", **BOLD if row.best else {})
        if row.tied:
            ax.add_patch(
                Rectangle((x - 0.44, y - 0.41), 0.88, 0.82, fill=False, lw=1.4 if row.best else 0.6)
            )
    ax.set_xticks(range(len(studies)), studies, rotation=25, ha="left", rotation_mode="anchor")
    ax.set_yticks(range(len(observers)), observers)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.set_xlabel(
        "Held-out bits above true-mean's, for each 1000 trials\nBoxed: the best (bold), and "
        "those not told from it"
    )
    return figure


def effect_figure(effects: pd.DataFrame, effect: str, marked: list[str], by: str) -> Figure:
    """People's points under each fitted observer's line, with a panel for each condition."""
    conditions = effects.condition.unique()
    figure, axes = panels(
        len(conditions), 3, (2.4, 1.9) if len(conditions) > 1 else (4.4, 2.3), share=True
    )
    for ax, condition in zip(axes, conditions, strict=True):
        sources = dict(list(effects[effects.condition == condition].groupby("source")))
        for source in sorted(sources, key=[*marked, *sources].index):
            own = sources[source]
            if source == PEOPLE:
                ax.errorbar(
                    own.x,
                    own.value,
                    own.se,
                    c="black",
                    ls="",
                    marker="o",
                    mfc="white",
                    label="people",
                    zorder=3,
                )
            elif source in marked:
                i = marked.index(source)
                ax.plot(own.x, own.value, c=COLORS[i], ls=DASHES[i], lw=1.4, label=source, zorder=4)
            else:
                ax.plot(own.x, own.value, c="0.8", lw=0.6, label="other observers", zorder=1)
        ax.set(
            xlabel=AXES[effect][0],
            ylabel=AXES[effect][1],
            title=condition if condition[:1].isalpha() or not by else f"{by} = {condition}",
        )
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=effect not in ("count", "bin")))
    legend_below(figure)
    return figure
