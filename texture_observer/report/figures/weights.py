"""Figures of accuracy, weighting profiles and the efficient observer."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...analysis import GROUP, Weights
from .style import COLORS, legend_below, panels, series_styles

X_LABELS = {"rank": "Item rank", "bin": "Value − boundary"}


def plot_weights(ax: Axes, weights: pd.DataFrame, by: str, **style: Any) -> None:
    """One source's profile, with its standard errors."""
    own = weights[weights.by == by]
    ax.errorbar(own.center, own.weight, own.se, elinewidth=0.7, **style)
    ax.set(xlabel=X_LABELS[by], ylabel="Weight")
    ax.xaxis.set_major_locator(MaxNLocator(5, symmetric=by == "bin", integer=by == "rank"))
    ax.axhline(0, c="0.85", lw=0.6, zorder=0)


def plot_accuracy(ax: Axes, accuracy: pd.DataFrame, people: pd.DataFrame | None = None) -> None:
    """Accuracy against the mean, a line for each SD, and people's as points with errors."""
    for (sd, own), style in zip(accuracy.groupby("sd"), series_styles(), strict=False):
        own = own.sort_values("mean")
        marker = style["marker"] if people is None else ""
        ax.plot(own["mean"], own.accuracy, c=style["color"], marker=marker, label=f"SD {sd:g}")
        if people is not None:
            seen = people[people.sd == sd]
            ax.errorbar(seen["mean"], seen.accuracy, seen.se, ls="", mfc="white", ms=4.5, **style)
    ax.set(xlabel="|Mean − boundary|", ylabel="Accuracy")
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
    """A column for each source, beside the profile of plain averaging with lapses."""
    sources = weights.dropna(subset="weight").source.unique()
    figure, axes = panels(2 * len(sources), len(sources), (2, 1.8))
    for i, ax in enumerate(axes):
        by, source = ("rank", "bin")[i // len(sources)], sources[i % len(sources)]
        own = weights[weights.source == source]
        plot_weights(ax, own, by, color=COLORS[0], marker="o", label="observer")
        own = own[own.by == by]
        ax.plot(own.center, own.averaging, "--", c="0.5", label="plain averaging with lapses")
        ax.set_title(source if by == "rank" else "")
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
        table[table.participant == GROUP]
        for table in (section.accuracy, section.weights, section.contrasts)
    )
    contrasts = contrasts[(contrasts.by == "rank") & contrasts.sd.notna()]
    columns = 4 if len(contrasts) else 3
    figure, axes = panels(columns * len(observers), columns, (7.4 / columns, 1.8))
    people = {"color": "black", "marker": "o", "mfc": "white", "ls": "", "label": "people"}
    for name, row in zip(observers, np.array(axes).reshape(-1, columns), strict=True):
        plot_accuracy(row[0], accuracy[accuracy.source == name], accuracy[accuracy.source == GROUP])
        row[0].set_title(name, loc="left", weight="bold")
        for ax, by in zip(row[1:], ("rank", "bin"), strict=False):
            plot_weights(ax, weights[weights.source == GROUP], by, **people)
            model, plain = (
                weights[(weights.source == s) & (weights.by == by)] for s in (name, GROUP)
            )
            ax.plot(
                plain.center, plain.averaging, "--", c="0.5", label="plain averaging with lapses"
            )
            ax.plot(model.center, model.weight, c=COLORS[3], label="fitted observer")
            ax.fill_between(
                model.center,
                model.weight - model.se,
                model.weight + model.se,
                color=COLORS[3],
                alpha=0.25,
                lw=0,
            )
        if len(contrasts):
            seen, model = (contrasts[contrasts.source == s] for s in (GROUP, name))
            row[3].errorbar(seen.sd, seen.contrast, seen.se, **people)
            row[3].plot(model.sd, model.contrast, c=COLORS[3])
            row[3].set(xlabel="SD", ylabel="Inlying − outlying")
    legend_below(figure)
    return figure
