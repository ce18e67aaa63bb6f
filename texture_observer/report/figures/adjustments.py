"""Figures of adjustments."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...analysis import GROUP
from ...analysis.adjustments import MEASURES
from ...design.feature import Feature
from .style import COLORS, as_line, legend_below, panels, series_styles

PERFECT = {"bias": 0, "gain": 1, "scatter": 0}


def adjustments_figure(
    cells: pd.DataFrame, means: pd.DataFrame, feature: Feature, unit: str
) -> Figure:
    """A row for each observer, over the people if there are any."""
    sources = [name for name in means.source.unique() if name != GROUP] or [GROUP]
    across = next((name for name in ("set_size", "sd") if cells[name].nunique() > 1), None)
    measures = MEASURES if across else ()
    figure, axes = panels(
        len(sources) * (1 + len(measures)), 4 if across else 3, (1.85 if across else 2.4, 1.8)
    )
    for source, (first, *others) in zip(sources, np.reshape(axes, (len(sources), -1)), strict=True):  # type: ignore[arg-type]
        first.set_title("people" if source == GROUP else source, loc="left")
        _plot_means(first, means[means.source.isin([source, GROUP])], feature)
        for ax, measure in zip(others, measures, strict=True):
            _plot_measure(ax, cells[cells.source.isin([source, GROUP])], measure, across or "")
            ax.set_ylabel(measure.capitalize() + unit * (measure != "gain"))
    legend_below(figure)
    return figure


def _plot_means(ax: Axes, means: pd.DataFrame, feature: Feature) -> None:
    ends = means.true_mean.min(), means.true_mean.max()
    ax.plot(ends, ends, c="0.75", lw=0.8, label="exact")
    for source, own in means.groupby("source", sort=False):
        if source == GROUP:
            errors = own.se * feature.stretch(own.response)
            ax.errorbar(
                own.true_mean,
                own.response,
                errors,
                c="black",
                ls="",
                marker="o",
                mfc="white",
                ms=3,
                label="people",
            )
        else:
            ax.plot(own.true_mean, own.response, c=COLORS[3], label="observer", zorder=3)
    ax.set(xlabel="True mean", ylabel="Response")
    ax.xaxis.set_major_locator(MaxNLocator(4))


def _plot_measure(ax: Axes, cells: pd.DataFrame, measure: str, across: str) -> None:
    """People are open points, and the observer is lines, with points too if it is alone."""
    factors = [
        n for n in ("condition", "sd") if n in cells and n != across and cells[n].nunique() > 1
    ]
    series = cells.groupby(factors) if factors else [((), cells)]
    steps, alone = np.sort(cells[across].unique()), GROUP not in cells.source.to_numpy()
    offsets = (np.arange(len(series)) - (len(series) - 1) / 2) * 0.3 / len(series)
    for (key, rows), offset, style in zip(series, offsets, series_styles(), strict=False):
        label = ", ".join(
            f"SD {v:.3g}" if n == "sd" else str(v) for n, v in zip(factors, key, strict=True)
        )
        for source, own in rows.groupby("source", sort=False):
            x, value = np.searchsorted(steps, own[across]) + offset, own[measure]
            if source == GROUP or alone:
                errors = value - own[f"{measure}_low"], own[f"{measure}_high"] - value
                look: dict = {"ls": "", "mfc": "white", "ms": 3.5} if source == GROUP else {}
                ax.errorbar(x, value, np.abs(errors), elinewidth=0.7, label=label, **style | look)
            else:
                ax.plot(x, value, **as_line(style))
    ax.axhline(PERFECT[measure], c="0.85", lw=0.6, zorder=0)
    if measure == "gain":  # or round-off would fill the panel
        ax.set_ylim(min(ax.get_ylim()[0], 0.9), max(ax.get_ylim()[1], 1.1))
    ax.set_xticks(range(len(steps)), [f"{step:.3g}" for step in steps])
    ax.set(xlabel={"set_size": "Set size", "sd": "SD"}[across], xlim=(-0.4, len(steps) - 0.6))
