"""The look that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
"""Okabe and Ito's colorblind-safe palette. Markers tell the series apart too."""
MARKERS = "os^vDP<>X"
STYLE: dict = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "texture-observer",
    "text.parse_math": False,  # a participant named $a_b$ is text
}


@contextmanager
def paper_style() -> Iterator[None]:
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def series_styles() -> Iterator[dict]:
    return ({"color": c, "marker": m} for c, m in zip(cycle(COLORS), cycle(MARKERS)))


def panels(
    count: int, columns: int = 3, size: tuple[float, float] = (2.4, 2.1), share: bool = False
) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure((max(size[0] * columns, 3.6), size[1] * rows + 0.4), layout="constrained")
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for ax in axes[1:] if share else ():
        ax.sharey(axes[0])
    return figure, axes


def legend_below(figure: Figure, title: str | None = None, columns: int = 6) -> None:
    """One legend for the series of all panels."""
    entries = {
        str(h.get_label()): h for ax in figure.axes for h in ax.get_legend_handles_labels()[0]
    }
    if len(entries) > 1:
        widest = 0.6 + 0.065 * max(map(len, entries))  # inches, with the handle
        columns = max(1, min(columns, int(figure.get_figwidth() / widest)))
        figure.set_figheight(figure.get_figheight() + 0.17 * ((len(entries) - 1) // columns))
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, title=title
        )
