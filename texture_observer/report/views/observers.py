"""The observers, and the displays that they saw."""

from collections.abc import Iterator

from ...design import Design
from ...errors import counted
from ...experiments.displays import Examples
from ...experiments.observing import Model, Models
from ...images.pooling import DEFAULT_SIZES
from ...tasks import task_of
from ..figures.shifts import displays_figure
from ..formatting import listed
from ..page import Page
from ..task_text import text_of
from .base import View


class ExamplesView(View[Examples]):
    shows = Examples

    def draw(self, page: Page) -> None:
        (own,) = self.sections
        caption = "Example trials." + own.pooled * " The pooling regions are outlined on the first."
        if any(display.abridged for display in own.displays):
            caption += " Of a long sequence, only the first frames and the last screen are shown."
        page.heading("Displays")
        page.figure(displays_figure(own.displays, own.pooled), "displays", caption)


class ModelsView(View[Models]):
    shows = Models

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        if own.shared_images:
            yield (
                f"{counted(own.shared_images, 'tested trial')} had an image, though not the whole "
                "display, in common with a training trial."
            )

    def methods(self) -> Iterator[str]:
        models, design = self.sections[0].models, self.result.design
        trained = {model.name: model.training for model in models if model.training}
        if design and trained:
            yield from _seeing(design, models)
            sets, trials, _ = next(iter(trained.values()))
            if sets > 1:
                yield (
                    f"The readout is the mean of {sets}, from independent sets of {trials} such "
                    "trials."
                )
            else:
                yield (
                    f"There were {trials}, which were resampled to find how much the readout owes "
                    "to them."
                )
            yield "No training trial was tested."
        for name, (sets, _, inseparable) in trained.items():
            if inseparable:
                yield (
                    f"For {name}, C was lowered on {inseparable} of {sets} sets, which were not "
                    "separable."
                )
        given = [
            f"{model.name} "
            f"({', '.join(f'{key} = {value:g}' for key, value in model.parameters.items())})"
            for model in models
            if model.parameters
        ]
        if given:
            yield (
                "Parameters that were set, not fitted, for the simulated answers: "
                f"{'; '.join(given)}."
            )


def _seeing(design: Design, models: list[Model]) -> Iterator[str]:
    pooling, texture = design.pooling, design.texture
    size = pooling.size or DEFAULT_SIZES[pooling.kind]
    regions = {
        "hemifield": "one pooling region",
        "grid": f"a {pooling.rows} × {pooling.columns} grid of windowed pooling regions",
        "eccentric": f"overlapping round pooling regions, {pooling.scaling:g} times their "
        "eccentricity wide",
    }[pooling.kind]
    scaled = "at its native size" if size == "native" else f"scaled to fit {size} × {size} pixels"
    yield f"For the observers of pixels, each ensemble was covered by {regions}, {scaled}."
    for encoding in dict.fromkeys(filter(None, (model.encoding for model in models))):
        yield (
            f"{listed(model.name for model in models if model.encoding == encoding)} read "
            f"{encoding}."
        )
    if design.task_settings.in_sequence:
        yield "A sequence's statistics were the mean of its frames'."
    if task_of(design).estimates:
        yield "A ridge regression read the z-scored statistics, with its penalty by leave-one-out."
    else:
        yield f"A linear SVM (C = 1) read the {texture.features} statistics."
    yield from text_of(design).readout()
