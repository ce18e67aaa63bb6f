"""Figures of results over a grid: sweeps and power."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..formatting import number
from .style import as_points, legend_below, panels, series_styles

MOST_POINTS = 60
MEASURES = {
    "shift": "Shift per doubling (log₂)",
    "pse": "PSE",
    "bias": "Bias",
    "gain": "Gain",
    "scatter": "Scatter",
    "contrast_by_rank": "Inlying − outlying, by rank",
    "contrast_by_bin": "Inlying − outlying, by bin",
    "contrast_by_order": "Late − early",
    "contrast_by_place": "Near − far",
    "accuracy": "Accuracy",
}


def sweep_figure(sweep: pd.DataFrame, keys: list[str]) -> Figure:
    """A row for each point of the grid, and a panel for each measure."""
    points = sweep[keys].astype(str).agg(", ".join, axis=1)
    y, names = points.factorize()
    known = [name for name in MEASURES if name in sweep]
    bounded = known[:1] if "method" in sweep and (sweep.method == "bound").any() else []
    measures = [name for name in known if name in bounded or sweep[name].notna().any()] or known[:1]
    sources = sweep.source.unique()
    height = 0.6 + min(len(names), MOST_POINTS) * (0.14 + 0.05 * len(sources))
    columns = min(len(measures), 3)
    figure, axes = panels(len(measures), columns, (7.2 / max(columns, 1.5), height), share=True)
    offsets = (np.arange(len(sources)) - (len(sources) - 1) / 2) * 0.6 / len(sources)
    for ax, measure in zip(axes, measures, strict=True):
        for source, offset, style in zip(sources, offsets, series_styles(), strict=False):
            own = (sweep.source == source).to_numpy()
            ax.plot(sweep[measure][own], y[own] + offset, label=source, **as_points(style))
            _intervals_and_bounds(ax, sweep[own], measure, y[own] + offset, style["color"])
        if measure == "shift":
            ax.axvline(0, c="0.7", lw=0.6, zorder=0)
            ax.set_xlim(*np.clip(ax.get_xlim(), -2, 3))
        ax.set_xlabel(MEASURES[measure])
        ax.tick_params(labelleft=axes.index(ax) % columns == 0)
        ax.grid(axis="y", c="0.93")
    step = -(-len(names) // MOST_POINTS)
    axes[0].set_yticks(range(0, len(names), step), [name[:44] for name in names[::step]])
    axes[0].set(ylabel="\n".join(keys), ylim=(len(names) - 0.5, -0.5))
    legend_below(figure, columns=4)
    return figure


def _intervals_and_bounds(
    ax: Axes, rows: pd.DataFrame, measure: str, y: np.ndarray, color: str
) -> None:
    """A shift or a PSE beyond the tested levels is an open arrowhead at its bound."""
    low, high = ("low", "high") if measure == "shift" else (f"{measure}_low", f"{measure}_high")
    if low not in rows:
        return
    known = np.isfinite(rows[[measure, low, high]].to_numpy(float)).all(axis=1)
    ax.hlines(y[known], rows[low][known], rows[high][known], color, lw=0.8)
    if measure not in ("shift", "pse"):
        return
    bound = (rows.method == "bound").to_numpy()
    for ends, marker in (rows.bracket_low, ">"), (rows.bracket_high, "<"):
        ax.plot(
            ends[bound].replace([-np.inf, np.inf], np.nan),
            y[bound],
            marker,
            c=color,
            mfc="none",
            ms=5,
        )


def power_figure(power: pd.DataFrame, measure: str) -> Figure:
    rivals = power.groupby("against", sort=False)
    sizes = np.unique(power.people)
    figure, axes = panels(len(rivals))
    for ax, (name, own) in zip(axes, rivals, strict=True):
        for (trials, line), style in zip(own.groupby("trials"), series_styles(), strict=False):
            x = np.searchsorted(sizes, line.people)
            ax.errorbar(x, line.power, line.se, label=f"{trials} trials", **style)
        ax.axhline(0.8, c="0.8", lw=0.6, zorder=0)
        title = f"against {name} ({number(round(own[measure].iloc[0], 4))})"
        ax.set(
            title=title,
            xlabel="People",
            ylabel="Power",
            ylim=(-0.03, 1.03),
        )
        ax.set_xticks(range(len(sizes)), sizes)
    legend_below(figure)
    return figure
