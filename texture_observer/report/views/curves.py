"""Psychometric curves."""

from collections.abc import Iterator

import pandas as pd

from ...analysis import GROUP, Curves
from ...analysis.psychometric import LAPSE_AT_LIMIT, RESAMPLES
from ...tasks import task_of
from ..figures.shifts import MOST_PEOPLE, MOST_TYPES, curves_figure
from ..formatting import listed
from ..page import Page
from ..task_text import ratio_label, text_of
from .base import View, where

CAPTION = (
    "Open diamonds mark the PSEs. Where there is no slope, the points are joined through the PSE."
)
BARS = " People's points have 95% intervals, and those of one level are set side by side."


def are_people(table: pd.DataFrame) -> pd.Series:
    return table.get("kind", pd.Series("", table.index)) == "participant"


class CurvesView(View[Curves]):
    shows = Curves

    def notes(self) -> Iterator[str]:
        limited = [
            f"{where(own.condition)}{name}"
            for own in self.sections
            for name in own.curves.type[
                (own.curves.source == GROUP) & own.curves.note.str.contains(LAPSE_AT_LIMIT)
            ]
        ]
        if limited:
            yield f"In the group's curves {LAPSE_AT_LIMIT}, for {listed(limited)}."

    def draw(self, page: Page) -> None:
        page.heading("Psychometric curves")
        for own in self.sections:
            self._draw_others(page, own)
            self._draw_people(page, own)
        tables = [
            own.curves[(own.curves.method != "none") | ~are_people(own.curves)]
            for own in self.sections
        ]
        page.table(
            self.joined(tables), "PSEs, thresholds and lapse rates, with 95% intervals", folded=True
        )

    def methods(self) -> Iterator[str]:
        yield "Curves are cumulative Gaussians, fitted by maximum likelihood."
        if are_people(self.sections[0].curves).any():
            lapse = self.result.settings["lapse"]
            yield f"People's lapse rate was {'fitted' if lapse is None else f'fixed at {lapse:g}'}."
            yield (
                f"A person's 95% interval is from {RESAMPLES} parametric bootstrap samples. The "
                "group is the pooled fit, in which each person counts equally, with a bootstrap "
                "over people."
            )
        if self.result.command != "psychometric":
            yield (
                "An observer's interval is over its displays and, if it learns, its training. "
                "Where its choices are a step, or nearly, the tested levels only bracket a "
                "value, which is then where its mean decision value crosses zero."
            )

    def _draw_others(self, page: Page, own: Curves) -> None:
        """The group and the observers."""
        curves, points = (table[~are_people(table)] for table in (own.curves, own.proportions))
        if sources := list(curves.source.unique()):
            figure = curves_figure(curves, points, sources, self._axes())
            types = curves.type.nunique()
            some = f" The first {MOST_TYPES} of {types} types of trial." * (types > MOST_TYPES)
            caption = CAPTION + BARS * (GROUP in sources) + some
            page.figure(figure, "curves", caption, own.condition)

    def _draw_people(self, page: Page, own: Curves) -> None:
        curves, points = (table[are_people(table)] for table in (own.curves, own.proportions))
        if people := list(curves.source[curves.method != "none"].unique()):
            some = f" The first {MOST_PEOPLE} of {len(people)} people."
            figure = curves_figure(curves, points, people[:MOST_PEOPLE], self._axes())
            caption = CAPTION + BARS + (some if len(people) > MOST_PEOPLE else "")
            page.figure(figure, "participants", caption, own.condition)

    def _axes(self) -> tuple[str, str]:
        design, settings = self.result.design, self.result.settings
        answers = task_of(design).columns.answers if design else settings["sides"]
        answers = settings.get("sides", answers)  # people's files may name the sides otherwise
        level = text_of(design).level(answers) if design else ratio_label(answers)
        return level, f"P({answers[0]})"
