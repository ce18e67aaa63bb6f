"""Figures of displays, psychometric curves and shifts."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle
from PIL import Image
from scipy.special import ndtr

from ...analysis.regression import with_lapses
from ...experiments.displays import Display
from .style import COLORS, as_line, as_points, legend_below, panels, series_styles

MOST_TYPES = 12
MOST_PEOPLE = 12
TITLE = 0.3
"""The inches that each row of displays needs for its titles."""


def displays_figure(displays: list[Display], regions: bool) -> Figure:
    height, width = displays[0].panels[0].shape[:2]
    most = max(len(display.panels) for display in displays)
    aspect = np.clip(height / (width * most), 0.15, 1.5)
    inches = {1: 1.8, 2: 3.6}.get(most, 7.2)
    figure, axes = panels(len(displays), round(7.2 / inches), (inches, inches * aspect + TITLE))
    for ax, display in zip(axes, displays, strict=True):
        for side, pixels in enumerate(display.panels):
            left = side * 1.01 * width
            image = Image.fromarray(
                np.broadcast_to(pixels, (*pixels.shape[:2], 3)).astype(np.uint8)
            )
            image.thumbnail((640, 640))
            shown = ax.imshow(image, extent=(left, left + width, height, 0), interpolation="none")
            frame = Rectangle(
                (left, 0), width, height, fill=False, lw=0.5, ec="gray", clip_on=False
            )
            ax.add_patch(frame)
            for x, y, w, h, window in display.regions[side] if regions and ax is axes[0] else ():
                center, corner = (left + x, y), (left + x - w / 2, y - h / 2)
                outline = Ellipse(center, w, h) if window == "round" else Rectangle(corner, w, h)
                outline.set(
                    fill=False, edgecolor=COLORS[4], linewidth=2 if window == "none" else 0.9
                )
                ax.add_patch(outline).set_clip_path(frame)
        ax.set(
            xlim=(0, shown.get_extent()[1]),
            ylim=(height, 0),
            title=(", " if most > 1 else "\n").join(
                filter(None, [display.type, f"level {display.level:.3g}"])
            ),
        )
        ax.set_axis_off()
    return figure


def plot_curves(ax: Axes, curves: pd.DataFrame, proportions: pd.DataFrame, styles: dict) -> None:
    """One source's curves. Points with error bars are set side by side, about their level."""
    levels = np.unique(proportions.level)
    room = min(np.ptp(levels) / 40, np.median(np.diff(levels)) / 2) if len(levels) > 1 else 0
    shown = curves[curves.type.isin(styles)]
    for i, curve in enumerate(shown.itertuples()):
        points, style = proportions[proportions.type == curve.type], styles[curve.type]
        x, y, has_bars = points.level, points.proportion, points.low.notna().any()
        if has_bars:
            x = x + room * ((i + 0.5) / len(shown) - 0.5)
            ax.vlines(x, points.low, points.high, style["color"], lw=0.5, alpha=0.8)
        ax.plot(x, y, **as_points(style, 2.6 if has_bars else None))
        ax.plot(
            [], [], label=f" {curve.type}", **style
        )  # the space keeps a leading _ in the legend
        if curve.method != "none":
            ax.plot(*_curve(curve, points), **as_line(style))
        if np.isfinite(curve.pse):
            size = 7.5 - 4 * i / len(shown)
            ax.plot(curve.pse, 0.5, "D", ms=size, mfc="white", mec=style["color"], zorder=3)
    ax.axhline(0.5, c="0.85", lw=0.6, zorder=0)
    ax.axvline(0, c="0.85", lw=0.6, zorder=0)
    ax.set(ylim=(-0.04, 1.04), yticks=[0, 0.5, 1])


def _curve(curve: Any, points: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """A step has no fitted slope, and is drawn through its points and its PSE."""
    if np.isfinite(curve.threshold + curve.pse):
        x = np.union1d(np.linspace(points.level.min(), points.level.max(), 200), curve.pse)
        return x, with_lapses(ndtr((x - curve.pse) / curve.threshold), curve.lapse)
    x, y = points.level.to_numpy(), points.proportion.to_numpy()
    if np.isnan(curve.pse):
        return x, y
    place = np.searchsorted(x, curve.pse)
    return np.insert(x, place, curve.pse), np.insert(y, place, 0.5)


def curves_figure(
    curves: pd.DataFrame, proportions: pd.DataFrame, sources: list[str], labels: tuple[str, str]
) -> Figure:
    figure, axes = panels(len(sources), 2 if len(sources) == 4 else 3, (2.4, 1.9))
    styles = dict(zip(curves.type.unique()[:MOST_TYPES], series_styles(), strict=False))
    for ax, source in zip(axes, sources, strict=True):
        plot_curves(
            ax, curves[curves.source == source], proportions[proportions.source == source], styles
        )
        ax.set(title=source, xlabel=labels[0], ylabel=labels[1])
    legend_below(figure, "Trial type", 3 if len(sources) == 1 else 6)
    return figure


def shifts_figure(shifts: pd.DataFrame, derived_human: float | None = None) -> Figure:
    """Observers and the group with their intervals. Many participants share one row."""
    shifts = shifts[shifts["shift"].notna() | (shifts.method == "bound")]
    kind = shifts.get("kind", pd.Series("observer", shifts.index))
    crowd = shifts[(kind == "participant") & ((kind == "participant").sum() > MOST_PEOPLE)]
    rows = shifts.drop(crowd.index)
    figure, (ax,) = panels(1, size=(5.6, 0.6 + 0.27 * (len(rows) + 2 * bool(len(crowd)))))
    spans = rows[["shift", "low", "high", "bracket_low", "bracket_high"]].to_numpy(float)
    ends = np.r_[0, spans.ravel(), crowd["shift"]]
    ends = ends[np.isfinite(ends)]
    left, right = np.clip([ends.min(), ends.max()], -2, 3) + np.array([-0.08, 0.08])
    for y, (row, span) in enumerate(zip(rows.itertuples(), spans, strict=True)):
        line: dict = {
            "c": COLORS[0] if kind[row.Index] == "observer" else "black",
            "solid_capstyle": "butt",
        }
        interval, bracket = np.clip(span[1:], left - 1, right + 1).reshape(2, 2)
        if not np.isnan(interval).any():
            ax.plot(interval, [y, y], label="95% interval", **line)
        if not np.isnan(bracket).any():
            ax.plot(
                bracket, [y, y], lw=6, alpha=0.25, label="between tested levels, or beyond", **line
            )
        ax.plot(row.shift, y, "o", c=line["c"], ms=4)
    names = list(rows.source)
    if len(crowd):
        beyond = (~crowd["shift"].between(left, right)).sum()
        ax.plot(crowd["shift"], np.linspace(-1.7, -0.7, len(crowd)), "o", c="0.5", mfc="none", ms=3)
        names.append("participants" + (f"\n({beyond} off the axis)" if beyond else ""))
    if derived_human:
        ax.axvline(derived_human, c=COLORS[4], ls="--", zorder=0, label="people (derived)")
    ax.axvline(0, c="0.7", lw=0.6, zorder=0)
    ax.set_yticks([*range(len(rows)), -1.2][: len(names)], names)
    ax.set(xlim=(left, right), ylim=(len(rows) - 0.4, -2 if len(crowd) else -0.6))
    ax.set_xlabel("Shift (log₂ units per doubling of the count)")
    legend_below(figure)
    return figure
