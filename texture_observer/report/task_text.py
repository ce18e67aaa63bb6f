"""The words for each task: its stimuli, its axes, and how an image observer does it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from ..design import Design
from ..design.feature import Size
from ..design.task_settings import Estimation, OneEnsemble
from ..tasks import Adjusting, AgainstBoundary, AgainstProbe, OwnImages, Task, TwoEnsembles, task_of
from .formatting import listed, with_interval


class TaskText(ABC):
    def __init__(self, task: Task) -> None:
        self.task, self.design = task, task.design

    @abstractmethod
    def level(self, answers: tuple[str, str]) -> str:
        """The label of the level's axis."""

    @property
    def axis(self) -> str:
        """The same, with the design's own words for the answers."""
        return self.level(self.task.columns.answers)

    @property
    def unit(self) -> str:
        """To follow the name of a difference on the feature's scale."""
        return " (log₂)" if isinstance(self.task.feature, Size) else ""

    def fit(self) -> Iterator[str]:
        """The response model."""
        yield (
            "The model of a choice was P = λ/2 + (1 − λ)·Φ(bias + z). For an observer with a "
            "probability p of its own, z = Φ⁻¹(p). For one without noise, z is its decision "
            "value over a fitted noise."
        )

    def regression(self, link: str) -> str:
        return f"a {link} regression of choices or probabilities"

    def meaning_of_pse(self, pse: float, low: float, high: float) -> str:
        """A sentence that follows the PSE, to say it in the items' terms."""
        return ""

    def difference(self, a: str, b: str) -> str:
        """a ⊖ b."""
        return f"log₂({a} / {b})" if isinstance(self.task.feature, Size) else f"{a} − {b}"

    @abstractmethod
    def trials(self) -> Iterator[str]: ...

    @abstractmethod
    def readout(self) -> Iterator[str]:
        """What a readout was given, and what it learned from."""

    def stimuli(self) -> Iterator[str]:
        yield from self.trials()
        if self.task.in_sequence:
            yield "Items were shown one at a time."
        if (items := self.design.items) and (layout := self.design.layout):
            height, width = self.design.display.shape
            yield (
                f"Each panel was {width} × {height} pixels, with {items.kind} items on a "
                f"{layout.kind} layout and a background of {self.design.display.background}."
            )
        if gamma := self.design.display.gamma:
            yield f"Files were corrected for a gamma of {gamma}; observers saw the light they give."


class TwoEnsemblesText(TaskText):
    task: TwoEnsembles

    def level(self, answers: tuple[str, str]) -> str:
        if not self.task.settings.by_ratio:
            return self.difference(*(f"{side} mean" for side in answers))
        judged = "share" if self.task.quantity == "share" else "mean"
        return ratio_label(answers, "SD" if self.task.judged == "sd" else judged)

    def trials(self) -> Iterator[str]:
        own = self.task.settings
        pairs, types = own.judged_pairs, ", ".join(f"{a}&{b}" for a, b in own.set_sizes)
        yield (
            f"The design has {own.trial_count} trials: set sizes {types}, at {len(pairs)} levels, "
            f"with the judged {own.judge} between {pairs.min():.4g} and {pairs.max():.4g}."
        )
        if self.task.quantity == "share":
            return
        sides = [side for pair in own.spreads for side in pair]
        sizes = _numbers(sorted({side.size for side in sides}))
        fixed = f"an SD of {sizes}" + " times the mean" * (own.cv is not None)
        shapes = listed(dict.fromkeys(side.shape.label for side in sides))
        yield (
            f"Values were {shapes} draws, standardized to "
            f"{fixed if own.mean is None else f'a mean of {own.mean:g}'}"
            + f", and lay between {own.feature.low:g} and {own.feature.high:g}" * (not own.period)
            + "."
        )

    def readout(self) -> Iterator[str]:
        yield BOTH_ORDERS
        ratio = self.design.training.ratio
        easy = f"a {ratio:g}:1 ratio" if self.task.settings.by_ratio else "the easiest level"
        yield f"It learned from trials with equal set sizes and {easy}."


class BoundaryText(TaskText):
    task: AgainstBoundary

    def level(self, answers: tuple[str, str]) -> str:
        return self.difference("mean", "boundary")

    def trials(self) -> Iterator[str]:
        own = self.task.settings
        unit = " log₂ units" * bool(own.bounds)
        yield from _ensembles(
            own, f"{_numbers(own.means)}{unit} from a boundary at {own.boundary:g}"
        )
        if any(own.means):
            yield f"Any mean off the boundary was above it with probability {own.prior_above:g}."
        else:
            yield "The right answer follows the items' own mean."

    def readout(self) -> Iterator[str]:
        yield AGAINST_BOUNDARY
        yield "It learned from separate trials at the easiest means."


class ProbeText(TaskText):
    task: AgainstProbe

    def level(self, answers: tuple[str, str]) -> str:
        return self.difference("mean", "probe")

    def meaning_of_pse(self, pse: float, low: float, high: float) -> str:
        if self.task.quantity != "size":
            return " A PSE below 0 means that the ensemble looks higher than its mean."
        return (
            f" So the ensemble looks like a probe {with_interval(2**-pse, 2**-high, 2**-low)} "
            "times its mean."
        )

    def trials(self) -> Iterator[str]:
        own = self.task.settings
        yield from _estimated(own)
        yield f"The probe was one item at the center, at levels of {_numbers(own.levels)}."

    def readout(self) -> Iterator[str]:
        yield "It learned the ensemble's mean and the probe's value apart, from separate trials."


class AdjustmentText(TaskText):
    task: Adjusting

    def level(self, answers: tuple[str, str]) -> str:
        return self.difference("mean", "center of the range")

    def trials(self) -> Iterator[str]:
        yield from _estimated(self.task.settings)
        yield "The response is the value to which one item was set."

    def fit(self) -> Iterator[str]:
        bell = "von Mises" if self.task.feature.period else "Normal"
        yield (
            f"The response was {bell} about bias + gain·evidence, both from the center of the "
            f"range{self.unit}, mixed with uniform lapses. An observer with noise of its own had "
            "its own distribution instead, moved to that center."
        )

    def regression(self, link: str) -> str:
        return "a least-squares regression of the settings"

    def readout(self) -> Iterator[str]:
        yield "It learned the ensemble's mean from separate trials."


class OwnImagesText(TaskText):
    task: OwnImages

    def level(self, answers: tuple[str, str]) -> str:
        return "Level"

    def trials(self) -> Iterator[str]:
        yield (
            f"The displays are the images listed in {self.task.settings.table.name}. Observers "
            "that see no color got them in gray."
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
    AgainstProbe: ProbeText,
    Adjusting: AdjustmentText,
    OwnImages: OwnImagesText,
}


def text_of(design: Design) -> TaskText:
    task = task_of(design)
    return TEXTS[type(task)](task)


def ratio_label(answers: tuple[str, str], judged: str = "mean") -> str:
    return f"log₂({answers[0]} {judged} / {answers[1]} {judged})"


def _ensembles(own: OneEnsemble, means: str) -> Iterator[str]:
    sds = _numbers(sorted({cell.sd for cell in own.cells})) + " times the mean" * own.relative
    yield (
        f"The design has {own.trials} trials of {_numbers(sorted(own.counts))} items, with means "
        f"of {means}, and SDs of {sds}."
    )
    if len(own.modes) > 1:
        yield f"Each item came from a mode at {_numbers(own.modes)} from the mean."
    how = "standardized" if own.standardize else "independent"
    yield f"Values were {how} draws: {listed(shape.label for shape in own.distribution)}."


def _estimated(own: Estimation) -> Iterator[str]:
    return _ensembles(own, _numbers(own.means) + f", each ±{own.rove:g}" * bool(own.rove))


def _numbers(values: Iterable[float]) -> str:
    return listed((f"{value:g}" for value in values), most=32)
