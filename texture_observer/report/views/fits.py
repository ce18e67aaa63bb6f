"""The ranking of observers, their parameters, and the tests of nested ones."""

from collections.abc import Iterator

import pandas as pd

from ...analysis.inference import ALPHA
from ...analysis.section import label
from ...experiments.fits import Fits
from ...fitting.cross_validation import FOLDS, REPEATS
from ...fitting.response_model import LAPSE
from ..figures.conditions import Measure, measures_figure
from ..formatting import listed, named, p_value
from ..page import Page
from ..task_text import text_of
from .base import Titled, View, where

MEASURE = "cross-validated likelihood"
MOST_PANELS = 12


class FitsView(View[Fits]):
    shows = Fits

    def conclusions(self) -> Iterator[str]:
        if len(self.sections) == 1:
            yield _ranking_sentence(self.sections[0])
        else:
            yield from self._rankings_by_condition()
        yield from self._nested_sentences()

    def notes(self) -> Iterator[str]:
        for own in self.sections:
            for name, fits in own.fits.groupby("observer", sort=False):
                if len(failed := fits.participant[~fits.converged]):
                    yield (
                        f"{where(own.condition)}{len(failed)} of {len(fits)} fits of {name} did "
                        f"not converge ({listed(failed, 4)}), so its scores may be too low."
                    )
        lapses = [own.fits.participant[own.fits.lapse >= LAPSE.high] for own in self.sections]
        if len(limited := pd.concat(lapses).unique()) and self.result.settings["lapse"] is None:
            yield (
                f"In some fits of {listed(limited, 4)}, the lapse rate is at its limit of "
                f"{LAPSE.high}."
            )

    def brief(self) -> Iterator[Titled]:
        yield (
            "Observers, best first",
            self.joined([own.ranking.drop(columns="beaten") for own in self.sections]),
        )
        own_parameters = [own.parameters.query("role == 'own'") for own in self.sections]
        columns = ["observer", "parameter", "mean", "low", "high"]
        if len(self.sections) == 1:
            yield "Their parameters, over people", own_parameters[0][columns]

    def draw(self, page: Page) -> None:
        page.heading("Which observer explains the responses")
        page.table(
            self.joined([own.ranking.drop(columns="beaten") for own in self.sections]),
            "Best first, by held-out log-likelihood. Behind is the mean over people of the "
            "distance to the best observer, with its standard error and t test. Best for counts "
            "people.",
        )
        if (ratios := self.result.tables.get("likelihood_ratios")) is not None:
            page.table(
                ratios,
                "Observers against the simpler ones that they contain. p is of the statistic as "
                "adjusted for few trials, and is corrected for the number of conditions.",
            )
        if measures := self._parameters():
            by = ", ".join(column for column, _ in self.sections[0].condition)
            caption = "Fitted parameters: each person in gray, and the mean with its 95% interval."
            page.figure(measures_figure(measures, by), "parameters", caption)
        page.table(
            self.result["parameters"], "Parameters over people, with 95% intervals", folded=True
        )
        page.table(self.result["fits"], "Every fit, with 95% intervals", folded=True)

    def methods(self) -> Iterator[str]:
        assert self.result.design
        yield (
            "Each observer was fitted to each person by maximum likelihood, with profile intervals."
        )
        yield from text_of(self.result.design).fit()
        yield (
            "Cross-validation was within each person, on the same folds for all observers: "
            f"{REPEATS} repeats of {FOLDS} folds, or each trial in turn where there were few "
            "distinct stimuli."
        )

    def _rankings_by_condition(self) -> Iterator[str]:
        winners: dict[str, list[str]] = {}
        for own in self.sections:
            if len(own.ranking) > 1 and own.ranking.beaten[1:].all():
                winners.setdefault(own.ranking.observer[0], []).append(named(own.condition))
        for name, conditions in winners.items():
            yield f"{name} has significantly the best {MEASURE} at {listed(conditions)}."
        undecided = len(self.sections) - sum(map(len, winners.values()))
        if undecided and len(self.sections[0].ranking) > 1:
            which = "any other" if winners else "any"
            yield f"By {MEASURE}, no observer wins clearly in {which} condition."

    def _nested_sentences(self) -> Iterator[str]:
        tables = [
            own.likelihood_ratios for own in self.sections if own.likelihood_ratios is not None
        ]
        for rows in zip(*(table.itertuples() for table in tables), strict=True):
            first, pairs = rows[0], zip(rows, self.sections, strict=True)
            simpler = f"{first.simpler} ({first.parameter} = {first.value:g})"
            better = [
                f" at {named(own.condition)}" * bool(own.condition)
                + (
                    f" (likelihood-ratio statistic {row.statistic:.1f}, adjusted "
                    f"{row.adjusted:.1f}, {p_value(row.p)})"
                )
                for row, own in pairs
                if row.p < ALPHA
            ]
            if better:
                only = " only" * (len(better) < len(rows))
                yield f"{first.observer} fits better than {simpler}{only}{' and'.join(better)}."
            else:
                yield f"{first.observer} doesn't fit significantly better than {simpler}."

    def _parameters(self) -> list[Measure]:
        """Observers' own, or if they have none, the best observer's nuisance parameters."""
        table, measures = self.sections[0].parameters, []
        shown = table[table.role == "own"]
        if not len(shown):
            shown = table[table.observer == self.sections[0].ranking.observer[0]]
        for observer, name in shown[["observer", "parameter"]].to_numpy()[:MOST_PANELS]:
            people = {
                label(own.condition): own.fits[own.fits.observer == observer].set_index(
                    "participant"
                )[name]
                for own in self.sections
            }
            means = [
                own.parameters.set_index(["observer", "parameter"]).loc[[(observer, name)]]
                for own in self.sections
            ]
            measures.append(Measure(observer, name, pd.DataFrame(people), pd.concat(means)))
        return measures


def _ranking_sentence(section: Fits) -> str:
    best, rivals = section.ranking.observer[0], section.ranking[1:]
    if not len(rivals):
        return f"Only {best} was fitted, so there is nothing to rank."
    if section.fits.participant.nunique() == 1:
        return f"{best} has the best {MEASURE}, but one person gives no standard error."
    if rivals.beaten.all():
        return f"{best} has the best {MEASURE}, significantly so over people (paired t tests)."
    return (
        f"No observer wins clearly. {best} has the best {MEASURE}, but a paired t test over people "
        f"doesn't tell it from {listed(rivals.observer[~rivals.beaten])}."
    )
