"""The leaderboard, and then each study."""

from collections.abc import Iterator

import pandas as pd

from ...experiments.leaderboard import Leaderboard, StudyFacts
from ...experiments.leaderboard.standings import BASELINE
from ...experiments.stimuli_seen import Known
from ...fitting.cross_validation import FOLDS, REPEATS
from ..figures.leaderboard import effect_figure, leaderboard_figure
from ..formatting import listed
from ..page import Page
from .base import Titled, View

SEEN = {
    Known.DISPLAYS: (
        "The data give every item and its position, so observers answered the very displays."
    ),
    Known.VALUES: (
        "The data give every item's value, but no positions. Observers of pixels saw the "
        "design's layout."
    ),
    Known.MEANS: (
        "The data give only counts and means, so observers answered matching displays from the "
        "design."
    ),
}
MARKED_BEST = 3
ALWAYS_MARKED = (BASELINE, "texture-full")


class LeaderboardView(View[Leaderboard]):
    shows = Leaderboard

    @property
    def table(self) -> pd.DataFrame:
        return self.sections[0].leaderboard

    def opening(self, page: Page) -> None:
        caption = (
            "How much better than true-mean each observer predicts people's held-out trials. A "
            "dot marks one that doesn't apply. Studies differ in their observers, so nothing is "
            "averaged."
        )
        page.figure(leaderboard_figure(self.table), "leaderboard", caption)

    def conclusions(self) -> Iterator[str]:
        for study, rows in self.table.groupby("study", sort=False):
            (best,), others = rows.observer[rows.best], rows.observer[rows.tied & ~rows.best]
            if rows.bits.count() > 1:
                rivals = (
                    f"but can't be told from {listed(others, 5)}"
                    if len(others)
                    else "significantly so"
                )
                yield f"{study}: {best} is best, {rivals}."

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        for row in self.table[self.table.bits.notna() & (self.table.note != "")].itertuples():
            yield f"{row.study}, {row.observer}: {row.note}, so its score may be too low."
        for facts in own.studies:
            if pairs := [f"{a} and {b}" for a, b in facts.alike]:
                yield (
                    f"{facts.study.name}: people {listed(pairs)} answered alike far beyond "
                    "chance, and are all analyzed."
                )
        if own.resumed:
            yield f"{own.resumed} cells were taken from an earlier run."

    def brief(self) -> Iterator[Titled]:
        marks = self.table.tied.map({True: "*", False: " "})
        text = (1000 * self.table.bits).map("{:z.1f}".format, "ignore").fillna("") + marks
        wide = self.table.assign(text=text).pivot(index="observer", columns="study", values="text")
        title = (
            "Held-out bits above true-mean's, for each 1000 trials; * can't be told from the best"
        )
        yield title, wide.loc[self.table.observer.unique(), self.table.study.unique()].reset_index()
        credits = [(own.study.name, own.study.credit) for own in self.sections[0].studies]
        yield "Data", pd.DataFrame(credits, columns=["study", "credit"])

    def draw(self, page: Page) -> None:
        for facts in self.sections[0].studies:
            self._draw_study(page, facts)

    def methods(self) -> Iterator[str]:
        yield (
            "Each observer was fitted to each person and condition as by the command compare, "
            f"and scored on the same held-out trials: {REPEATS} repeats of {FOLDS} folds, or each "
            "trial in turn. Bits are a person's held-out log₂-likelihood minus true-mean's, over "
            "their number of trials, and then the mean over people. Intervals and tests are "
            "paired t tests over people, with the chance in displays and training added. No p is "
            "corrected for the number of observers, or for the best having been picked by the "
            "same data."
        )

    def _draw_study(self, page: Page, facts: StudyFacts) -> None:
        study, effects = facts.study, self.sections[0].effects
        rows = self.table[self.table.study == study.name].sort_values("bits", ascending=False)
        page.heading(study.name)
        page.text(
            f"{facts.design.description} {rows.people.iloc[0]} people did {rows.trials.iloc[0]} "
            f"trials. {study.account}"
        )
        page.text(
            " ".join([*[SEEN[facts.known]] * bool(facts.design.items), *facts.design.assumptions])
        )
        scored = list(rows.observer[rows.bits.notna()])
        marked = list(
            dict.fromkeys([*scored[:MARKED_BEST], *(n for n in ALWAYS_MARKED if n in scored)])
        )
        if len(own := effects[effects.study == study.name]) and own.value.notna().any():
            caption = (
                "People's main effect, ± SEM, and that of each observer as fitted to them. The "
                "best are in color."
            )
            page.figure(
                effect_figure(own, study.effect, marked, ", ".join(study.conditions)),
                f"effect_{study.name}",
                caption,
            )
        shown = rows.assign(**{name: 1000 * rows[name] for name in ("bits", "low", "high")})
        page.table(
            shown[["observer", "bits", "low", "high", "p_best", "note"]],
            "Bits for each 1000 trials, with 95% intervals. p best tests the difference from the "
            "best.",
        )
