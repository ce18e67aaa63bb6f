"""Points of subjective equality, and thresholds."""

from collections.abc import Iterator

import numpy as np

from ...analysis import GROUP, Pses
from ..figures.shifts import MOST_PEOPLE
from ..formatting import with_interval
from ..page import Page
from ..task_text import text_of
from .base import Titled, View, where
from .curves import are_people

BRIEF = ["source", "pse", "pse_low", "pse_high", "threshold", "accuracy", "method", "note"]
DETAILS = ["kind", "lapse_low", "lapse_high", "deviance", "deviance_p"]


class PsesView(View[Pses]):
    shows = Pses

    def conclusions(self) -> Iterator[str]:
        assert self.result.design
        for row in self.sections[0].pses.itertuples() if len(self.sections) == 1 else ():
            if getattr(row, "kind", "") == GROUP and np.isfinite(row.people_pse_low):
                pse = row.people_pse, row.people_pse_low, row.people_pse_high
                threshold = (
                    row.people_threshold,
                    row.people_threshold_low,
                    row.people_threshold_high,
                )
                yield (
                    f"The mean of {row.people:.0f} people's PSEs is {with_interval(*pse)}, and of "
                    f"their thresholds {with_interval(*threshold)}."
                    + text_of(self.result.design).meaning_of_pse(*pse)
                )

    def notes(self) -> Iterator[str]:
        for own in self.sections:
            everyone = are_people(own.pses).sum()
            if "people" in own.pses and (used := own.pses.people.max()) < everyone:
                yield (
                    f"{where(own.condition)}Means over people use the {used:.0f} of {everyone} "
                    "whose PSE the trials bound on both sides."
                )

    def brief(self) -> Iterator[Titled]:
        tables = []
        for own in self.sections:
            people = are_people(own.pses)
            crowd = people & (people.sum() * len(self.sections) > MOST_PEOPLE) & (people.sum() > 1)
            tables.append(own.pses[BRIEF][~crowd])
        yield "PSE, with its 95% interval, and threshold", self.joined(tables)

    def draw(self, page: Page) -> None:
        assert self.result.design
        page.heading("PSEs and thresholds")
        page.text(
            f"Both are levels: {text_of(self.result.design).axis}. The PSE is the level at which "
            "both answers are equally likely, and the threshold is the SD of the curve. All types "
            "of trial are pooled here; the curves below have each apart."
        )
        tables = [
            (own.pses.drop(columns=DETAILS, errors="ignore"), are_people(own.pses))
            for own in self.sections
        ]
        others = [table[~people].filter(regex="^(?!people)") for table, people in tables]
        page.table(self.joined(others), "With 95% intervals. The group's is the pooled fit.")
        each = self.joined([table[people] for table, people in tables])
        page.table(each, "Participants", folded=len(each) > MOST_PEOPLE)
