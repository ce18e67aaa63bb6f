"""Differences between conditions."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...analysis.differences import OTHERS
from ...analysis.inference import ALPHA
from ...analysis.section import label
from ...experiments.conditions import Differences, Measures
from ...experiments.fits import Fits
from ..figures.conditions import Measure, measures_figure
from ..formatting import listed, number, p_value
from ..page import Page
from .base import Titled, View

MOST_SENTENCES = 2
"""For each of the main measures: its largest significant differences."""


class DifferencesView(View[Differences]):
    shows = Differences

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([own.differences for own in self.sections], ignore_index=True)

    @property
    def by(self) -> str:
        return ", ".join(column for column, _ in self.sections[0].condition)

    @property
    def main(self) -> list[tuple[str, str]]:
        """The measures, with their observers, that the theories are about: the shift, and each
        parameter that sets an observer apart from a simpler one."""
        wanted, fits = [("shift", "")], self.result.find(Fits)
        if fits and (nested := fits[0].likelihood_ratios) is not None:
            wanted += zip(nested.parameter, nested.observer, strict=True)
        present = list(dict.fromkeys(zip(self.table.measure, self.table.observer, strict=True)))
        return [key for key in wanted if key in present] or present[:1]

    def conclusions(self) -> Iterator[str]:
        by_measure = dict(iter(self.table.groupby(["measure", "observer"], sort=False)))
        for key in self.main:
            rows = by_measure.pop(key)
            found = rows[rows.p < ALPHA].sort_values("difference", key=abs, ascending=False)
            if (found.b == OTHERS).any():
                found = found[found.b == OTHERS]
            for row in found.head(MOST_SENTENCES).itertuples():
                yield self._sentence(row)
            if rows.p.isna().all():
                yield f"Too few people have a value of {_name(*key)} to compare conditions on it."
            elif not len(found):
                yield f"No difference in {_name(*key)} between values of {self.by} is significant."

    def notes(self) -> Iterator[str]:
        found = self.table[self.table.p < ALPHA]
        keys = dict.fromkeys(zip(found.measure, found.observer, strict=True))
        if others := [_name(*key) for key in keys if key not in self.main]:
            yield (
                f"Conditions also differ in {listed(others, 5)}. No p is corrected for the number "
                "of measures."
            )

    def brief(self) -> Iterator[Titled]:
        yield (
            "Differences between conditions, a minus b; p is corrected for their number",
            self._rows(main=True).filter(
                ["measure", "observer", "a", "b", "difference", "low", "high", "p"]
            ),
        )

    def draw(self, page: Page) -> None:
        page.heading("Conditions")
        page.figure(
            measures_figure([self._measure(*key) for key in self.main], self.by),
            "conditions",
            "Each person in gray, and their mean with its 95% interval.",
        )
        caption = (
            "a minus b, with a 95% interval. p is corrected for the number of differences; the "
            "interval is not."
        )
        main = self._rows(main=True)
        page.table(main, f"Differences: {caption}", folded=len(main) > 12)
        page.table(
            self._rows(main=False), f"Differences in the other measures: {caption}", folded=True
        )

    def methods(self) -> Iterator[str]:
        paired = (self.table.test == "within people").any()
        yield (
            f"Each value of {self.by} was analyzed apart. Conditions were compared by "
            + (
                "paired t tests over the people who have a value in each."
                if paired
                else "Welch's t tests, since nobody did two."
            )
        )
        yield (
            "For each measure, Holm's correction was applied to the pairs of conditions, and apart "
            "to the differences of each from the mean of the others."
        )

    def _rows(self, main: bool) -> pd.DataFrame:
        keys = pd.MultiIndex.from_frame(self.table[["measure", "observer"]])
        rows = self.table[keys.isin(self.main) == main]
        return rows.sort_values(
            ["observer", "measure", "b"],
            key=lambda c: c == OTHERS if c.name == "b" else c,
            kind="stable",
        )

    def _sentence(self, row: Any) -> str:
        other = "in the other conditions" if row.b == OTHERS else f"at {row.b}"
        name = _name(row.measure, row.observer)
        return (
            f"{name[0].upper()}{name[1:]} is {'higher' if row.difference > 0 else 'lower'} at "
            f"{self.by} = {row.a} ({number(row.mean_a)}) than {other} ({number(row.mean_b)}): by "
            f"{number(abs(row.difference))}, t({row.df:.3g}) = {abs(row.t):.1f}, corrected "
            f"{p_value(row.p)}."
        )

    def _measure(self, measure: str, observer: str) -> Measure:
        def own(table: pd.DataFrame) -> pd.DataFrame:
            return table[(table.measure == measure) & (table.observer == observer)]

        sections = self.result.find(Measures)
        people = {
            label(s.condition): own(s.measures_by_person).set_index("participant").value
            for s in sections
        }
        means = pd.concat([own(section.condition_means) for section in sections])
        return Measure(observer, measure, pd.DataFrame(people), means)


def _name(measure: str, observer: str) -> str:
    return (
        f"the {observer} observer's {measure}"
        if observer
        else f"people's {measure.replace('_', ' ')}"
    )
