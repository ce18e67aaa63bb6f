"""The bias, gain and scatter of adjustments."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...analysis import GROUP, Adjustments
from ...analysis.adjustments import MEASURES
from ...analysis.errors_of_setting import LEAST_TRIALS
from ...fitting.response_model import DRAWS
from ..figures.adjustments import adjustments_figure
from ..formatting import with_interval
from ..page import Page
from ..task_text import text_of
from .base import Titled, View, where
from .curves import are_people


class AdjustmentsView(View[Adjustments]):
    shows = Adjustments

    def conclusions(self) -> Iterator[str]:
        table = self.sections[0].adjustments
        for _, row in table[table.source == GROUP].iterrows() if len(self.sections) == 1 else ():
            found = [
                f"{name} {with_interval(*row[[name, f'{name}_low', f'{name}_high']])}"
                for name in MEASURES
                if np.isfinite(row[name])
            ]
            if found:
                yield f"People's means{self._unit}: {', '.join(found)}."

    def notes(self) -> Iterator[str]:
        for own in self.sections:
            cells = own.adjustment_cells
            cells = cells[are_people(cells)] if are_people(cells).any() else cells
            if few := (cells.trials < LEAST_TRIALS).sum():
                yield (
                    f"{where(own.condition)}{few} of {len(cells)} cells of a source, set size and "
                    f"SD have fewer than {LEAST_TRIALS} trials, and so no bias, gain or scatter."
                )

    def brief(self) -> Iterator[Titled]:
        table = self._of_groups("adjustments").drop(columns=["trials", "people"], errors="ignore")
        yield f"Adjustments{self._unit}, with 95% intervals", table

    def draw(self, page: Page) -> None:
        assert self.result.design
        page.heading("Adjustments")
        page.text(
            "The bias is the mean error. The gain is the slope of the response on the true mean: "
            "below 1, responses are pulled toward the middle. The scatter is the SD about that "
            "line."
        )
        caption = (
            "Responses against the true mean, without lapses, ± SEM. The other measures have 95% "
            "intervals. With people, open points are their means, and lines the fitted observer's."
        )
        for own in self.sections:
            cells, means = map(_groups, (own.adjustment_cells, own.adjustment_means))
            figure = adjustments_figure(
                cells, means, self.result.design.task_settings.feature, self._unit
            )
            page.figure(figure, "adjustments", caption, own.condition)
        page.table(
            self._of_groups("adjustments"), f"Over all trials{self._unit}, with 95% intervals"
        )
        page.table(self._of_groups("adjustment_cells"), "By set size and SD", folded=True)
        people = [own.adjustments[are_people(own.adjustments)] for own in self.sections]
        page.table(
            self.joined(people).drop(columns=["kind", "participant"], errors="ignore"),
            "Participants",
            folded=True,
        )

    def methods(self) -> Iterator[str]:
        yield (
            "Errors were fitted by maximum likelihood as Normal about a line in the true mean, "
            "with uniform lapses, and have sandwich intervals. The group's values are means over "
            "people, with t intervals."
        )
        if self.result.command != "psychometric":
            yield (
                f"An observer with noise was analyzed alike, on at least {DRAWS} simulated "
                "responses a trial."
            )

    @property
    def _unit(self) -> str:
        assert self.result.design
        return text_of(self.result.design).unit

    def _of_groups(self, name: str) -> pd.DataFrame:
        return self.joined([_groups(getattr(own, name)) for own in self.sections])


def _groups(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the group and of each observer as a whole."""
    if "participant" not in table:
        return table
    return table[table.participant == GROUP].drop(columns=["kind", "participant"])
