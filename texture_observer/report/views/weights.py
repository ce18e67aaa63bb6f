"""Accuracy and weighting profiles."""

from collections.abc import Iterator

from ...analysis import GROUP, Weights
from ...analysis.groupings import BANDS, BINS, MOST_PLACES
from ..figures.weights import accuracy_figure, fitted_figure, weights_figure
from ..formatting import listed
from ..page import Page
from ..task_text import text_of
from .base import Titled, View

CONTRASTS = "Contrasts of the weights, beside those of plain averaging with lapses"
SIDES = {
    "rank": "inlying minus outlying",
    "bin": "inlying minus outlying",
    "order": "late minus early",
    "place": "near minus far",
}
METHODS = {
    "rank": (
        "By rank, the predictors are the sorted values, and the contrast is the mean weight of "
        "the middle half minus that of the rest."
    ),
    "bin": (
        f"By bin, they are the sums of the values in each of {BINS} bins, with the same contrast."
    ),
    "order": (
        "By order, they are the values in time, and the contrast is the later half minus the "
        "earlier, with the weights scaled to a mean of 1."
    ),
    "place": (
        f"By place, they are the values at each of up to {MOST_PLACES} places, or else their sums "
        f"in {BANDS} bands round fixation. The contrast is the nearer minus the farther, with the "
        "weights scaled to a mean of 1."
    ),
}


class WeightsView(View[Weights]):
    shows = Weights

    @property
    def of_people(self) -> bool:
        return "participant" in self.sections[0].summary

    def notes(self) -> Iterator[str]:
        summary = self.sections[0].summary
        if len(exact := summary.source[summary.noise_added]):
            yield (
                f"The choices of {listed(exact)} have no noise, and so no finite weights. For "
                "their weights only, logistic noise was added, with a scale of half the decision "
                "value's RMS."
            )
        if self.of_people:
            weights = self.joined(
                [own.weights[own.weights.source == GROUP] for own in self.sections]
            )
            everyone = max((own.summary.kind == "participant").sum() for own in self.sections)
            for by, fewest in weights.groupby("by").people.max().items():
                if fewest < everyone:
                    yield (
                        f"Only {fewest:.0f} of {everyone} people's trials determine weights by "
                        f"{by}."
                    )

    def brief(self) -> Iterator[Titled]:
        tables = [own.summary for own in self.sections]
        if self.of_people:
            tables = [table[table.source == GROUP] for table in tables]
        tables = [
            table.filter(regex="source|accuracy|contrast|excess_by_(rank|bin)") for table in tables
        ]
        sides = ", ".join(f"by {by} {SIDES[by]}" for by in self.sections[0].weights.by.unique())
        yield f"Contrasts of the weights: {sides}", self.joined(tables)

    def draw(self, page: Page) -> None:
        page.heading("Weights" if self.sections[0].accuracy is None else "Accuracy and weights")
        for own in self.sections:
            (self._draw_fitted if self.of_people else self._draw_simulated)(page, own)
        contrasts = [own.contrasts for own in self.sections]
        if self.of_people:
            contrasts = [
                t[t.participant == GROUP].drop(columns=["participant", "kind"]) for t in contrasts
            ]
        page.table(self.joined(contrasts), f"{CONTRASTS}: overall, and by SD", folded=True)

    def methods(self) -> Iterator[str]:
        assert self.result.design
        regression = text_of(self.result.design).regression(self.result.settings["link"])
        yield f"Weights are from {regression} on the items."
        if len(self.result.design.task_settings.counts) > 1:
            yield (
                "Ensembles of each size were stretched to the largest usual one, and had an "
                "intercept and a slope of their own."
            )
        yield from (METHODS[by] for by in self.sections[0].weights.by.unique())

    def _draw_fitted(self, page: Page, own: Weights) -> None:
        observers = list(own.summary.source[own.summary.kind == "observer"].unique())
        caption = "People (points) and each fitted observer (lines): means over people, ± SEM."
        page.figure(fitted_figure(own, observers), "fitted", caption, own.condition)

    def _draw_simulated(self, page: Page, own: Weights) -> None:
        if own.accuracy is not None and len(own.accuracy):
            page.figure(
                accuracy_figure(own.accuracy), "accuracy", "Simulated accuracy by level and SD."
            )
        if own.weights.weight.notna().any():
            caption = (
                "Weighting profiles, with the standard errors that as many choices would have. "
                "Robust averaging is the excess over the dashed profile."
            )
            page.figure(weights_figure(own.weights), "weights", caption)
        page.table(own.summary.drop(columns="noise_added"), CONTRASTS)
