"""Figures of people's measures and fitted parameters, by condition."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from .style import COLORS, panels

WIDE_RANGE = 30
"""Positive values that differ by more than this factor get a log axis."""
LEAST_LOGGED = 0.0011
"""Unless one is as small as this, which is a lapse rate at its bound or all but 0."""


class Measure(NamedTuple):
    title: str
    name: str
    people: pd.DataFrame
    """A row for each person, and a column for each condition."""
    means: pd.DataFrame
    """`mean`, `low` and `high`, with a row for each condition."""


def measures_figure(measures: Sequence[Measure], by: str) -> Figure:
    """People in gray, and their mean with its 95% interval."""
    labels = [name[:24] for name in measures[0].people]
    crowded = len(labels) * max(map(len, labels)) > 30
    size = (2.4, 2.2 if crowded else 1.8) if by else (1.2, 1.8)
    figure, axes = panels(len(measures), 3 if by else 6, size)
    x = np.arange(len(labels))
    for ax, (title, name, people, means) in zip(axes, measures, strict=True):
        values = people.to_numpy(float).T
        spread = np.linspace(-0.12, 0.12, len(people)) - (0 if by else 0.25)
        ax.plot(x[:, None] + spread, values, "o-", c="0.72", lw=0.5, ms=2, zorder=1)
        ax.vlines(x, means.low, means.high, COLORS[0], lw=1.5, zorder=2)
        ax.plot(x, means["mean"], "o", c=COLORS[0], ms=5, zorder=3)
        known = values[np.isfinite(values)]
        if len(known) and known.min() > LEAST_LOGGED and known.max() > WIDE_RANGE * known.min():
            ax.set(yscale="log", ylim=(known.min() / 1.5, known.max() * 1.5))
            ax.yaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        tilted: dict = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        ax.set_xticks(x if by else [], labels if by else [], **tilted)
        ax.set(title=title, ylabel=name.replace("_", " "), xlabel=by, xlim=(-0.5, len(x) - 0.5))
    return figure
