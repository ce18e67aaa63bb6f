"""Shifts, and the tests of people's against observers'."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...analysis import GROUP, Shifts
from ...analysis.psychometric import LAPSE_AT_LIMIT
from ...analysis.steps import STEP
from ...experiments.papers.cain2018 import DerivedHumanShift
from ...experiments.shift_tests import ShiftTests
from ..figures.shifts import MOST_PEOPLE, shifts_figure
from ..formatting import listed, with_interval
from ..page import Page
from .base import Titled, View, where
from .curves import are_people

DETAILS = ["preference_low", "preference_high", "deviance", "deviance_p", "kind"]
DETAILS += ["people_mean_low", "people_mean_high", "people", "trials"]
BRIEF = ["source", "shift", "low", "high", "bracket_low", "bracket_high", "people_mean", "method"]
BRIEF_TESTS = [
    "observer",
    "expected_shift",
    "people_mean",
    "t",
    "df",
    "p",
    "p_equivalence",
    "verdict",
]
TESTS = [*BRIEF_TESTS[:3], "difference", "difference_low", "difference_high", *BRIEF_TESTS[3:]]
VERDICTS = {
    "equivalent": "is equivalent to that of",
    "different, but within the margin": "differs, but by less than the margin, from that of",
    "undecided": "is shown neither different from nor equivalent to that of",
    "different": "differs from that of",
}
NOTABLE_CHANCE = 1 / 3
"""An observer's standard error beyond this share of people's weakens their test."""


class ShiftsView(View[Shifts]):
    shows = Shifts

    def conclusions(self) -> Iterator[str]:
        if len(self.sections) > 1:
            return
        for row in self.sections[0].shifts.itertuples():
            if getattr(row, "kind", "") == GROUP and np.isfinite(row.shift + row.people_mean_low):
                pooled = with_interval(row.shift, row.low, row.high)
                mean = with_interval(row.people_mean, row.people_mean_low, row.people_mean_high)
                yield (
                    f"The group's pooled shift is {pooled}. The mean of {row.people:.0f} people's "
                    f"own shifts, which t tests are of, is {mean}."
                )

    def notes(self) -> Iterator[str]:
        for own in self.sections:
            shifts, start = own.shifts, where(own.condition)
            if len(limited := shifts.source[shifts.note.str.contains(LAPSE_AT_LIMIT)]):
                yield (
                    f"{start}For {listed(limited, 4)} {LAPSE_AT_LIMIT}. The shift is less sure "
                    "than it looks."
                )
            everyone = are_people(shifts).sum()
            used = shifts.people.max() if "people" in shifts else everyone
            if used < everyone and shifts["shift"].notna().any():
                yield (
                    f"{start}Means and tests over people use the {used:.0f} of {everyone} whose "
                    "shift the trials bound on both sides."
                )

    def brief(self) -> Iterator[Titled]:
        tables = []
        for own in self.sections:
            people = are_people(own.shifts)
            crowd = people & (people.sum() * len(self.sections) > MOST_PEOPLE) & (people.sum() > 1)
            columns = [*BRIEF, "preference" if people.any() else "accuracy", "note"]
            tables.append(_without_step(own.shifts).filter(columns)[~crowd])
        if (
            any(own.shifts["shift"].notna().any() for own in self.sections)
            or "pses" not in self.result.tables
        ):
            yield "Shift per doubling of the count, with its 95% interval", self.joined(tables)

    def draw(self, page: Page) -> None:
        page.heading("Shifts")
        caption, human = "A positive shift means that the more numerous side looks larger.", None
        for derived in self.result.find(DerivedHumanShift):
            human = derived.mean
            caption += (
                f" The human shift, {derived.mean:.3f} with an SEM of {derived.sem:.3f}, is "
                "derived from the paper's t values. It is not a measurement, and no test is run "
                "against it."
            )
        for own in self.sections:
            if (own.shifts["shift"].notna() | (own.shifts.method == "bound")).any():
                page.figure(shifts_figure(own.shifts, human), "shifts", caption, own.condition)
        tables = [
            (
                _without_step(own.shifts).drop(columns=DETAILS, errors="ignore"),
                are_people(own.shifts),
            )
            for own in self.sections
        ]
        page.table(
            self.joined([table[~people] for table, people in tables]),
            "Shifts with 95% intervals, and the preference for a side apart. People mean is the "
            "mean of their own shifts.",
        )
        each = self.joined([table[people] for table, people in tables])
        page.table(each, "Participants", folded=len(each) > MOST_PEOPLE)

    def methods(self) -> Iterator[str]:
        yield (
            "Shifts are b2/b1 in P = λ/2 + (1 − λ)·Φ(b0 + b1·level + b2·log₂ count ratio), and the "
            "side preference is b0/b1. A shift that would put the PSEs beyond the tested levels is "
            "given only as a bound."
        )


class ShiftTestsView(View[ShiftTests]):
    shows = ShiftTests

    def conclusions(self) -> Iterator[str]:
        for own in self.sections:
            names = own.tests.observer.groupby(own.tests.verdict).agg(listed)
            if parts := [
                f"{words} {names[key]}" for key, words in VERDICTS.items() if key in names
            ]:
                yield f"{where(own.condition)}People's mean shift {'; '.join(parts)}."

    def notes(self) -> Iterator[str]:
        tests = self.joined([own.tests for own in self.sections])
        rough = tests.observer[tests.expected_se > NOTABLE_CHANCE * tests.people_se].unique()
        if len(rough):
            yield (
                f"The shifts of {listed(rough)} vary enough with their displays and training to "
                "weaken the tests, which allow for it. Raise testing.displays or training.sets "
                "to reduce that."
            )

    def brief(self) -> Iterator[Titled]:
        title = "The mean of people's own shifts, against each observer's with their noise"
        yield title, self.joined([own.tests[BRIEF_TESTS] for own in self.sections])

    def draw(self, page: Page) -> None:
        tables = [
            own.tests[TESTS].rename(columns=lambda n: n.removeprefix("difference_"))
            for own in self.sections
        ]
        page.table(
            self.joined(tables),
            "The mean of people's own shifts, minus the shift expected of each observer on their "
            "trials and with their noise. p is the t test of a difference; p equivalence is the "
            "TOST. Only a small p equivalence shows agreement.",
        )

    def methods(self) -> Iterator[str]:
        yield (
            "For the tests, each observer was given the noise, bias and lapses that best fit the "
            "group, and its probabilities on their trials were analyzed as choices are. Standard "
            "errors are over people, displays and training, with Welch's degrees of freedom. The "
            f"margin of equivalence was {self.result.settings['margin']:g}."
        )


def _without_step(shifts: pd.DataFrame) -> pd.DataFrame:
    """The method already says so."""
    return shifts.assign(note=shifts.note.str.replace(f"; {STEP}|{STEP}(; )?", "", regex=True))
