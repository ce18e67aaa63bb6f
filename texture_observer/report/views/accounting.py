"""Who and what was left out, pooled or assumed."""

from collections.abc import Iterator
from pathlib import Path

from ...errors import counted
from ...experiments.accounting import EVERYTHING, LeftOut
from ...experiments.published import Credit
from ...experiments.screening import Screening
from ...experiments.stimuli_seen import Known, Shown
from ...responses.finding import HIDDEN, OURS
from ...responses.repeats import Likeness
from ...responses.responses import Account
from ...tasks.one_ensemble import Recognized
from ..formatting import listed
from ..page import Page
from .base import Titled, View, where

MOST_ROWS = 12
MOST_FILES = 30
LIKENESS = {
    Likeness.REPEAT: "The same answers to the same displays are analyzed twice, as was asked: {}.",
    Likeness.EDITED: (
        "Check for edited copies. These differ in some answers, and so are all analyzed, but "
        "they share runs of trials and answers far beyond chance: {}."
    ),
    Likeness.ACCURATE: "Some gave the same answers throughout, as accurate people can: {}.",
}


class CreditView(View[Credit]):
    shows = Credit

    def notes(self) -> Iterator[str]:
        for own in self.sections:
            yield own.credit


class ScreeningView(View[Screening]):
    shows = Screening

    def notes(self) -> Iterator[str]:
        for section in self.sections:
            for name, reason, _ in section.unusable:
                yield f"{where(section.condition)}{name} is left out: {reason}"


class AccountView(View[Account]):
    shows = Account

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        if len(own.not_read):
            routine = own.not_read.reason.isin([OURS, HIDDEN])
            names = [Path(file).name for file in own.not_read.file[~routine]]
            link = ", among them" if routine.any() else ":"
            among = f"{link} {listed(names, 6)}" if names else ""
            files = counted(len(own.not_read), "file")
            verb = "was" if len(own.not_read) == 1 else "were"
            yield f"{files} {verb} not read{among}. not_read.csv says why."
        if own.unmatched:
            yield f"Nothing matches {listed(own.unmatched, 20)}. Check the spelling."
        if own.merged:
            people = listed(f"{name} ({count})" for name, count in own.merged.items())
            yield f"{len(own.merged)} people's trials come from several files each: {people}."
        for spellings in own.spellings:
            yield f"{listed(spellings)} are taken to be one person."
        for likeness, sentence in LIKENESS.items():
            found = (repeat for repeat in own.alike if repeat.likeness is likeness)
            if pairs := [
                f"{a.participant} with {b.participant} ({count} trials)" for a, b, count, _ in found
            ]:
                yield sentence.format(listed(pairs, 6))
        if own.pooled_conditions > 1:
            yield (
                f"The {own.pooled_conditions} values of the column 'condition' are pooled. To "
                "analyze them apart, add --by condition."
            )

    def brief(self) -> Iterator[Titled]:
        table = self.sections[0].not_read
        others = table[table.reason != OURS]
        yield (
            "Files not read" + f", the first {MOST_FILES}" * (len(others) > MOST_FILES),
            others.head(MOST_FILES),
        )

    def draw(self, page: Page) -> None:
        if len(table := self.sections[0].not_read):
            page.heading("Files not read")
            caption = f"{counted(len(table), 'file')}, with the reason"
            page.table(table, caption, folded=len(table) > MOST_ROWS)


class RecognizedView(View[Recognized]):
    shows = Recognized

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        if own.other_counts:
            yield (
                f"{own.other_counts} of {own.trials} trials don't have a number of items that the "
                "design has."
            )
        if own.means_inferred:
            yield (
                "The files give no generating mean, so accuracy and curves go by each trial's "
                "likeliest condition."
            )


class ShownView(View[Shown]):
    shows = Shown

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        if own.known is Known.MEANS:
            yield (
                "The files give only counts and means, so each observer is averaged over "
                f"{own.per_stimulus} matching displays from the design for each of the "
                f"{own.stimuli} stimuli."
            )
        elif own.known is Known.VALUES and own.arranged:
            yield (
                "The files give the items' values but no positions, so observers of pixels saw "
                f"each trial in {counted(own.per_stimulus, 'random arrangement')} of the design's "
                "layout."
            )
        if own.random_attribute:
            yield (
                f"The files don't give each item's {own.random_attribute}, so observers of pixels "
                "saw random ones."
            )

    def methods(self) -> Iterator[str]:
        words = {Known.IMAGES: "images", Known.DISPLAYS: "displays", Known.VALUES: "item values"}
        if known := words.get(self.sections[0].known):
            yield f"Observers answered the {known} that people saw."


class LeftOutView(View[LeftOut]):
    shows = LeftOut

    def notes(self) -> Iterator[str]:
        counts = self.sections[0].left_out.groupby(["scope", "reason"], sort=False).rows.sum()
        for (scope, reason), rows in counts.items():
            if scope != EVERYTHING:
                yield f"{rows} trials are left out of the {scope} alone: {reason}."

    def brief(self) -> Iterator[Titled]:
        table = self.sections[0].left_out
        by_reason = table.groupby(
            list(table.filter(["study", "reason", "scope"])), as_index=False, sort=False
        )
        yield "Rows left out", by_reason.rows.sum()

    def draw(self, page: Page) -> None:
        table = self.sections[0].left_out
        page.heading("Rows left out")
        page.text("" if len(table) else "None.")
        caption = f"{table.rows.sum()} rows, by file and reason. The scope is what lacks them."
        page.table(table, caption, folded=len(table) > MOST_ROWS)
