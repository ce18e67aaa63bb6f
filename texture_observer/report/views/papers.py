"""What belongs to one paper."""

from collections.abc import Iterator

from ...analysis import Weights
from ...experiments.papers.base import Claims
from ...experiments.papers.cain2018 import DerivedHumanShift
from ...experiments.papers.ni2023 import Adaptation, OtherVariances, Unimodal
from ..figures.weights import accuracy_figure, adaptation_figure, bimodal_figure, encoding_figure
from ..page import Page
from .base import View


class ClaimsView(View[Claims]):
    shows = Claims

    def draw(self, page: Page) -> None:
        claims, caption = self.sections[0].claims, "The criteria in parentheses are ours."
        if claims.verdict.str.startswith("extension").any():
            caption += (
                " The paper makes these claims for color, so here they are extensions, not "
                "replications."
            )
        page.heading("The paper's claims")
        page.table(claims, caption)


class DerivedHumanShiftView(View[DerivedHumanShift]):
    shows = DerivedHumanShift

    def notes(self) -> Iterator[str]:
        yield (
            "The texture observer's shift depends on choices that the paper doesn't discuss: the "
            "size of the pooling regions, the pyramid's depth, the scaling of the features and "
            "the set of statistics can each move it far from the value here, even past zero (see "
            "docs/robustness.md)."
        )


class AdaptationView(View[Adaptation]):
    shows = Adaptation

    def draw(self, page: Page) -> None:
        (own,) = self.sections
        page.heading("The efficient observer")
        caption = "The prior sets the encoding, so likelihoods are narrow where stimuli are common."
        page.figure(encoding_figure(own.encoding), "encoding", caption)
        caption = "The effect of β at the same noise, as in Ni & Stocker's Figure 6."
        page.figure(adaptation_figure(own.beta_accuracy, own.beta_weights), "adaptation", caption)


class UnimodalView(View[Unimodal]):
    shows = Unimodal

    def draw(self, page: Page) -> None:
        figure = bimodal_figure(
            self.result.find(Weights)[0].weights, self.sections[0].unimodal_weights
        )
        caption = (
            "The same observers on this distribution, and on one Normal of the same mean and SD."
        )
        page.figure(figure, "bimodal", caption)


class OtherVariancesView(View[OtherVariances]):
    shows = OtherVariances

    def draw(self, page: Page) -> None:
        caption = (
            "Simulated only, since these data have one SD: each observer at its median fit, given "
            "independent draws at half and twice that SD."
        )
        for own in self.sections:
            page.figure(accuracy_figure(own.simulated_accuracy), "variance", caption, own.condition)
