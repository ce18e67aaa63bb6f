"""The words for each task: its stimuli, its axes, and how an image observer does it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ..design import Design
from ..tasks import AgainstBoundary, OwnImages, Task, TwoEnsembles, task_of
from .formatting import listed


class TaskText(ABC):
    def __init__(self, task: Task) -> None:
        self.task, self.design = task, task.design

    @abstractmethod
    def level(self, answers: tuple[str, str]) -> str:
        """The label of the level's axis."""

    @abstractmethod
    def trials(self) -> Iterator[str]: ...

    @abstractmethod
    def readout(self) -> Iterator[str]:
        """What a readout was given, and what it learned from."""

    def stimuli(self) -> Iterator[str]:
        yield from self.trials()
        if (items := self.design.items) and (layout := self.design.layout):
            height, width = self.design.display.shape
            yield (
                f"Each panel was {width} × {height} pixels, with {items.kind} items on a "
                f"{layout.kind} layout and a background of {self.design.display.background}."
            )


class TwoEnsemblesText(TaskText):
    task: TwoEnsembles

    def level(self, answers: tuple[str, str]) -> str:
        judged = "share" if self.task.quantity == "share" else "mean"
        return ratio_label(answers, "SD" if self.task.judged == "sd" else judged)

    def trials(self) -> Iterator[str]:
        own = self.task.settings
        pairs, types = own.judged_pairs, ", ".join(f"{a}&{b}" for a, b in own.set_sizes)
        yield (
            f"The design has {own.trial_count} trials: set sizes {types}, at {len(pairs)} levels, "
            f"with the judged {own.judge} between {pairs.min():.4g} and {pairs.max():.4g}."
        )
        if own.sd or own.cv or own.mean:
            spread = f"an SD of {own.sd:g}" if own.sd else f"an SD of {own.cv or 0:.0%} of the mean"
            fixed = f"a mean of {own.mean:g}" if own.mean else spread
            yield (
                f"Sizes were uniform draws, standardized to {fixed}, and lay between "
                f"{own.bounds[0]:g} and {own.bounds[1]:g}."
            )

    def readout(self) -> Iterator[str]:
        yield BOTH_ORDERS
        yield (
            f"It learned from trials with equal set sizes and a {self.design.training.ratio:g}:1 "
            "ratio."
        )


class BoundaryText(TaskText):
    task: AgainstBoundary

    def level(self, answers: tuple[str, str]) -> str:
        return "Mean − boundary"

    def trials(self) -> Iterator[str]:
        own = self.task.settings
        yield (
            f"The design has {own.trials} trials of {own.count} items, with means of "
            f"{_numbers(own.means)} from a boundary at {own.boundary:g}, and SDs of "
            f"{_numbers(own.sds)}."
        )
        if len(own.modes) > 1:
            yield f"Each item came from a mode at {_numbers(own.modes)} from the mean."
        yield (
            "Ensembles were standardized." if own.standardize else "Items were drawn independently."
        )
        yield f"The mean was above the boundary with probability {own.prior_above:g}."

    def readout(self) -> Iterator[str]:
        yield AGAINST_BOUNDARY
        yield "It learned from separate trials at the easiest means."


class OwnImagesText(TaskText):
    task: OwnImages

    def level(self, answers: tuple[str, str]) -> str:
        return "Level"

    def trials(self) -> Iterator[str]:
        yield (
            f"The displays are the images listed in {self.task.settings.table.name}, converted to "
            "gray."
        )

    def readout(self) -> Iterator[str]:
        if self.task.ensembles == 2:
            yield BOTH_ORDERS
        elif self.task.settings.reference:
            yield AGAINST_BOUNDARY
        yield "It learned from the trials marked for training."


BOTH_ORDERS = (
    "It was given one side's minus the other's, and saw each training trial in both orders."
)
AGAINST_BOUNDARY = "It was given the display's minus those of a display at the boundary."
TEXTS: dict[type[Task], type[TaskText]] = {
    TwoEnsembles: TwoEnsemblesText,
    AgainstBoundary: BoundaryText,
    OwnImages: OwnImagesText,
}


def text_of(design: Design) -> TaskText:
    task = task_of(design)
    return TEXTS[type(task)](task)


def ratio_label(answers: tuple[str, str], judged: str = "mean") -> str:
    return f"log₂({answers[0]} {judged} / {answers[1]} {judged})"


def _numbers(values: list[float]) -> str:
    return listed((f"{value:g}" for value in values), most=32)
