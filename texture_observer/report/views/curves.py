"""Psychometric curves."""

from collections.abc import Iterator

import pandas as pd

from ...analysis import GROUP, Curves
from ...analysis.psychometric import LAPSE_AT_LIMIT, RESAMPLES
from ...tasks import task_of
from ..figures.shifts import MOST_PEOPLE, curves_figure
from ..formatting import listed
from ..page import Page
from ..task_text import ratio_label, text_of
from .base import View, where

CAPTION = "Open diamonds mark the PSEs. Where there is no slope or no PSE, the points are joined."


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
            theirs = are_people(own.curves)
            people = own.curves.source[theirs & (own.curves.method != "none")].unique()
            first = f" The first {MOST_PEOPLE} of {len(people)} people." * (
                len(people) > MOST_PEOPLE
            )
            for name, sources, rows, points, caption in (
                (
                    "curves",
                    own.curves.source[~theirs].unique(),
                    ~theirs,
                    ~are_people(own.proportions),
                    CAPTION,
                ),
                (
                    "participants",
                    people[:MOST_PEOPLE],
                    theirs,
                    are_people(own.proportions),
                    CAPTION + first,
                ),
            ):
                if len(sources):
                    figure = curves_figure(
                        own.curves[rows], own.proportions[points], list(sources), self._axes()
                    )
                    page.figure(figure, name, caption, own.condition)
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
        if self.result.design:
            yield (
                "An observer's interval is over its displays and, if it learns, its training. "
                "Where its choices are a step, or nearly, the tested levels only bracket a "
                "value, which is then where its mean decision value crosses zero."
            )

    def _axes(self) -> tuple[str, str]:
        design, answers = self.result.design, self.result.settings.get("sides")
        if design is None:
            return ratio_label(
                self.result.settings["sides"]
            ), f"P({self.result.settings['sides'][0]})"
        answers = answers or task_of(design).columns.answers
        return text_of(design).level(answers), f"P({answers[0]})"
