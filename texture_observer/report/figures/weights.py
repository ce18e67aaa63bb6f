"""Figures of accuracy, weighting profiles and the efficient observer."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...analysis import GROUP, Weights
from .style import COLORS, as_line, as_points, legend_below, panels, series_styles

X_LABELS = {"rank": "Item rank", "bin": "Value, in bins", "order": "Order in time"}
ROW = 7.4
"""The width of a row of panels, in inches."""


def plot_weights(ax: Axes, weights: pd.DataFrame, by: str, **style: Any) -> None:
    """One source's profile, with its standard errors."""
    own = weights[weights.by == by]
    ax.errorbar(own.center, own.weight, own.se, elinewidth=0.7, **style)
    fixed = "x" in own and own.x.notna().any()
    place = "Place, clockwise from top" if fixed else "Distance from fixation"
    ax.set(xlabel=X_LABELS.get(by, place), ylabel="Weight")
    counted = by in ("rank", "order") or fixed
    ax.xaxis.set_major_locator(MaxNLocator(4, symmetric=by == "bin", integer=counted))
    ax.axhline(0, c="0.85", lw=0.6, zorder=0)


def plot_accuracy(ax: Axes, accuracy: pd.DataFrame, people: pd.DataFrame | None = None) -> None:
    """Accuracy against the mean, a line for each SD, and people's as points with errors."""
    sds = (accuracy if people is None else people).sd.unique()
    for sd, style in zip(np.sort(sds), series_styles(), strict=False):
        own, label = accuracy[accuracy.sd.isin([sd])].sort_values("mean"), f"SD {sd:.3g}"
        line = style if people is None else as_line(style)
        ax.plot(own["mean"], own.accuracy, label=label * (len(sds) > 1), **line)
        if people is not None:
            seen = people[people.sd.isin([sd])]
            ax.errorbar(seen["mean"], seen.accuracy, seen.se, mfc="white", **as_points(style, 4.5))
    ax.set(xlabel="|Level|", ylabel="Accuracy")
    ax.xaxis.set_major_locator(MaxNLocator(4))


def accuracy_figure(accuracy: pd.DataFrame) -> Figure:
    sources = accuracy.source.unique()
    figure, axes = panels(len(sources), 4, (1.9, 1.9), share=True)
    for ax, source in zip(axes, sources, strict=True):
        plot_accuracy(ax, accuracy[accuracy.source == source])
        ax.set_title(source)
    legend_below(figure)
    return figure


def weights_figure(weights: pd.DataFrame) -> Figure:
    """A row for each source, beside the profile of plain averaging with lapses."""
    known = weights.dropna(subset="weight")
    sources, groupings = known.source.unique(), known.by.unique()
    figure, axes = panels(
        len(sources) * len(groupings), len(groupings), (min(ROW / len(groupings), 2.4), 1.6)
    )
    for ax, (source, by) in zip(axes, product(sources, groupings), strict=True):
        own = weights[(weights.source == source) & (weights.by == by)]
        plot_weights(ax, own, by, color=COLORS[0], marker="o", label="observer")
        ax.plot(own.center, own.averaging, "--", c="0.5", label="plain averaging with lapses")
        ax.set_title(source if by == groupings[0] else "", loc="left")
    legend_below(figure)
    return figure


def encoding_figure(encoding: pd.DataFrame) -> Figure:
    figure, axes = panels(3)
    axes[0].fill_between(encoding.offset, encoding.prior, color="0.85", ec="black")
    axes[1].plot(encoding.offset, encoding.encoding, c="black")
    for name, color in zip(encoding.filter(like="likelihood"), COLORS, strict=False):
        label = f"measurement of {name.removeprefix('likelihood_at_')}"
        axes[2].plot(encoding.offset, encoding[name], c=color, label=label)
    for ax, label in zip(axes, ("Prior p(s)", "Encoding F(s)", "Likelihood (peak 1)"), strict=True):
        ax.set(xlabel="Value − boundary", ylabel=label)
        ax.set_ylim(bottom=0)
    legend_below(figure)
    return figure


def adaptation_figure(accuracy: pd.DataFrame, weights: pd.DataFrame) -> Figure:
    figure, axes = panels(9, size=(2.4, 1.75))
    for column, beta in enumerate(accuracy.beta.unique()):
        plot_accuracy(axes[column], accuracy[accuracy.beta == beta])
        axes[column].set_title(f"β = {beta:g}")
        for row, by in enumerate(("rank", "bin"), start=1):
            plot_weights(
                axes[3 * row + column], weights[weights.beta == beta], by, color="black", marker="o"
            )
    for i, ax in enumerate(axes):
        if i % 3:
            ax.sharey(axes[i - i % 3])
            ax.autoscale(axis="y")
    legend_below(figure)
    return figure


def bimodal_figure(bimodal: pd.DataFrame, unimodal: pd.DataFrame) -> Figure:
    sources = bimodal.source.unique()
    figure, axes = panels(len(sources))
    for ax, source in zip(axes, sources, strict=True):
        tables = {"one mode": unimodal, "several modes": bimodal}
        for (label, table), style in zip(tables.items(), series_styles(), strict=False):
            plot_weights(ax, table[table.source == source], "bin", label=label, **style)
        ax.set_title(source)
    legend_below(figure)
    return figure


def fitted_figure(section: Weights, observers: list[str]) -> Figure:
    """A row for each observer, drawn over the people: means over people, with their SEM."""
    accuracy, weights, contrasts = (
        pd.DataFrame() if table is None else table[table.participant == GROUP]
        for table in (section.accuracy, section.weights, section.contrasts)
    )
    people = weights[weights.source == GROUP]
    groupings = list(people.dropna(subset="weight").by.unique())
    contrasts = contrasts[
        (contrasts.by == "rank") & contrasts.sd.notna() & contrasts.contrast.notna()
    ]
    columns = max(1, bool(len(accuracy)) + len(groupings) + bool(len(contrasts)))
    rows = observers or ["people"]
    figure, axes = panels(columns * len(rows), columns, (min(max(ROW / columns, 1.7), 2.5), 1.7))
    points = {"color": "black", "marker": "o", "mfc": "white", "ls": "", "label": "people"}
    for name, row in zip(rows, np.array(axes).reshape(-1, columns), strict=True):
        row[0].set_title(name, loc="left")
        free = iter(row)
        if len(accuracy):
            plot_accuracy(
                next(free), accuracy[accuracy.source == name], accuracy[accuracy.source == GROUP]
            )
        for by, ax in zip(groupings, free, strict=False):
            plot_weights(ax, people, by, **points)
            _plot_fitted(
                ax, weights[(weights.source == name) & (weights.by == by)], people[people.by == by]
            )
        if len(contrasts):
            seen, model = (contrasts[contrasts.source == s] for s in (GROUP, name))
            row[-1].errorbar(seen.sd, seen.contrast, seen.se, **points)
            row[-1].plot(model.sd, model.contrast, c=COLORS[3])
            row[-1].set(xlabel="SD", ylabel="Inlying − outlying")
    legend_below(figure)
    return figure


def _plot_fitted(ax: Axes, model: pd.DataFrame, people: pd.DataFrame) -> None:
    ax.plot(people.center, people.averaging, "--", c="0.5", label="plain averaging with lapses")
    if len(model):
        ax.plot(model.center, model.weight, c=COLORS[3], label="fitted observer")
        low, high = model.weight - model.se, model.weight + model.se
        ax.fill_between(model.center, low, high, color=COLORS[3], alpha=0.25, lw=0)
