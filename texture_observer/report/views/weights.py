"""Accuracy and weighting profiles."""

from collections.abc import Iterator

from ...analysis import GROUP, Weights
from ...analysis.profiles import BINS
from ..figures.weights import accuracy_figure, fitted_figure, weights_figure
from ..formatting import listed
from ..page import Page
from .base import Titled, View

CONTRASTS = "Inlying minus outlying weight, beside that of plain averaging with lapses"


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
        tables = [table.filter(regex="source|accuracy|contrast|excess") for table in tables]
        yield "Accuracy, and inlying minus outlying weight", self.joined(tables)

    def draw(self, page: Page) -> None:
        page.heading("Accuracy and weights")
        for own in self.sections:
            (self._draw_fitted if self.of_people else self._draw_simulated)(page, own)
        contrasts = [own.contrasts for own in self.sections]
        if self.of_people:
            contrasts = [
                t[t.participant == GROUP].drop(columns=["participant", "kind"]) for t in contrasts
            ]
        page.table(self.joined(contrasts), f"{CONTRASTS}: overall, and by SD", folded=True)

    def methods(self) -> Iterator[str]:
        yield (
            f"Weights are from a {self.result.settings['link']} regression of choices or "
            "probabilities on the sorted values (by rank), or on the sum of the values in each "
            f"of {BINS} bins. The contrast is the mean weight of the middle half minus that of "
            "the rest."
        )

    def _draw_fitted(self, page: Page, own: Weights) -> None:
        observers = list(own.summary.source[own.summary.kind == "observer"].unique())
        caption = "People (points) and each fitted observer (lines): means over people, ± SEM."
        page.figure(fitted_figure(own, observers), "fitted", caption, own.condition)

    def _draw_simulated(self, page: Page, own: Weights) -> None:
        page.figure(accuracy_figure(own.accuracy), "accuracy", "Simulated accuracy by mean and SD.")
        if own.weights.weight.notna().any():
            caption = (
                "Weighting profiles, with the standard errors that as many choices would have. "
                "Robust averaging is the excess over the dashed profile."
            )
            page.figure(weights_figure(own.weights), "weights", caption)
        page.table(own.summary.drop(columns="noise_added"), CONTRASTS)
