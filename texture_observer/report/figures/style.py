"""The look that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine

from .font import font_family

COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
"""Okabe and Ito's colorblind-safe palette. Markers tell the series apart too."""
MARKERS = "os^vPX<>*"
GAPS = ((5, 1.7), (2.6, 2.2), (1, 2.1), (4, 2, 1, 2), (2, 4.3), (0.7, 3.2))
DASHES = ("-", *((0, pattern) for pattern in GAPS))
MARK_SIZES = (4.8, 3.3, 3.4, 2.8, 2.6, 2.4, 2.2)
LETTER = 0.6 / 72
"""A letter's usual width in inches, for each point of its font's size."""
STYLE: dict = {
    "figure.dpi": 300,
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
    with mpl.rc_context(STYLE | {"font.family": font_family()}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def series_styles() -> Iterator[dict]:
    """Each later series has wider gaps and smaller marks, so that one beneath it still shows."""
    for color, marker, dashes, size in zip(*map(cycle, (COLORS, MARKERS, DASHES, MARK_SIZES))):  # noqa: B905
        yield {"color": color, "marker": marker, "ls": dashes, "ms": size}


def as_points(style: dict, size: float | None = None) -> dict:
    return style | {"ls": "", "ms": size or style["ms"]}


def as_line(style: dict) -> dict:
    return style | {"marker": ""}


def panels(
    count: int, columns: int = 3, size: tuple[float, float] = (2.4, 2.1), share: bool = False
) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure((max(size[0] * columns, 3.6), size[1] * rows + 0.4))
    FigureCanvasAgg(figure)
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
        figure.legend(entries.values(), entries, loc="lower center", ncols=columns, title=title)


def lay_out(figure: Figure) -> None:
    """Fit the panels above the legend, once for all formats. Constrained layout is slower."""
    _wrap_titles(figure)
    legend = max((own.get_window_extent().y1 for own in figure.legends), default=0)
    above_legend = 0, legend / figure.bbox.height, 1, 1
    TightLayoutEngine(pad=0.6, h_pad=1.5, w_pad=1, rect=above_legend).execute(figure)


def _wrap_titles(figure: Figure) -> None:
    """Break those that are wider than their panel, as a long name of a person's may be."""
    for ax in figure.axes:
        room = figure.get_figwidth() / ax.get_gridspec().ncols - 0.4  # type: ignore[union-attr]
        ax.title.set_text(wrapped(ax.get_title(), room, STYLE["axes.titlesize"]))
        ax.set_xlabel(wrapped(ax.get_xlabel(), room + 0.4, STYLE["font.size"]))


def wrapped(text: str, inches: float, size: float) -> str:
    letters = int(inches / (LETTER * size))
    return "\n".join(fill(line, letters, max_lines=3, placeholder="…") for line in text.split("\n"))
