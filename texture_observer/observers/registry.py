"""Observers by name, and from whatever a user gives for one."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from ..design import Design
from ..errors import InputError, NotApplicableError, unknown
from ..tasks import AgainstBoundary, OwnImages, Task, TwoEnsembles, task_of
from .base import Observer
from .efficient import EfficientObserver, StandardBayesObserver
from .equivalent_noise import EquivalentNoiseObserver
from .item_rules import (
    CountBiasObserver,
    LargestItemsObserver,
    SubsampleObserver,
    TotalAreaObserver,
    TrueMeanObserver,
)
from .network import NetworkObserver
from .population import PopulationObserver
from .robust import CompressiveObserver, RobustLossObserver
from .texture import TextureObserver
from .weighting import AmplificationObserver, FovealObserver, LeakyObserver

ObserverLike = str | Observer | Callable[[Design], Observer]
"""A name, an observer, or a class or function that makes one from a design."""
Observers = ObserverLike | Sequence[ObserverLike] | None

OBSERVERS: dict[str, Callable[[Design], Observer]] = {
    "texture-full": partial(TextureObserver, subset="full"),
    "texture-cov": partial(TextureObserver, subset="cov"),
    "texture-lum": partial(TextureObserver, subset="lum"),
    "texture-plenoptic": partial(TextureObserver, subset="plenoptic"),
    "texture-color": partial(TextureObserver, subset="color"),
    "network": NetworkObserver,
    "total-area": TotalAreaObserver,
    "true-mean": TrueMeanObserver,
    "subsample": SubsampleObserver,
    "largest-items": LargestItemsObserver,
    "efficient": EfficientObserver,
    "standard-bayes": StandardBayesObserver,
    "compressive": CompressiveObserver,
    "robust-loss": RobustLossObserver,
    "count-bias": CountBiasObserver,
    "amplification": AmplificationObserver,
    "leaky": LeakyObserver,
    "foveal": FovealObserver,
    "equivalent-noise": EquivalentNoiseObserver,
    "population": PopulationObserver,
}
SLOW = ("texture-plenoptic", "network")
"""Those that the leaderboard leaves out unless they are asked for."""
NI_AND_STOCKERS = ["efficient", "standard-bayes", "compressive", "robust-loss"]
CAIN_AND_CAINS = ["texture-full", "texture-cov", "texture-lum"]
PAPERS: dict[type[Task], list[str]] = {
    AgainstBoundary: NI_AND_STOCKERS,
    TwoEnsembles: CAIN_AND_CAINS,
    OwnImages: CAIN_AND_CAINS,
}
RIVALS = ["true-mean", "amplification", "leaky", "equivalent-noise", "population"]
"""Those that need only the items' values."""


def chosen_observers(design: Design, given: Observers = None) -> list[ObserverLike]:
    """Those given, else the design's, else those of its task's paper, else their rivals."""
    if isinstance(given, str | Observer) or callable(given):
        return [given]
    if given or design.observers:
        return list(dict.fromkeys(given or design.observers))
    usual = PAPERS.get(type(task_of(design)), [])
    if any(_applies(design, name) for name in usual[:1]):
        return list(usual)
    return [name for name in RIVALS if _applies(design, name)] or list(usual)


def _applies(design: Design, name: str) -> bool:
    try:
        make_observer(design, name)
    except NotApplicableError:
        return False
    return True


def make_observer(design: Design, given: ObserverLike) -> Observer:
    if isinstance(given, Observer):
        return given.for_design(design)
    if isinstance(given, str):
        if given not in OBSERVERS:
            raise InputError(unknown("observer", given, OBSERVERS))
        observer = OBSERVERS[given](design)
        observer.name = given
        return observer
    if not (callable(given) and isinstance(observer := given(design), Observer)):
        raise InputError(f"{given!r} is neither an observer nor an observer's name.")
    return observer


def make_observers(design: Design, given: Observers = None) -> list[Observer]:
    """The chosen observers for this design. Those given as objects are copied, never changed."""
    observers = [make_observer(design, own) for own in chosen_observers(design, given)]
    check_parameters(design, observers)
    tell_apart(observers)
    return observers


def check_parameters(design: Design, observers: Sequence[Observer]) -> None:
    """Refuse a key of [parameters] that no observer has."""
    kinds = [*OBSERVERS.values(), *observers]
    known = {name for kind in kinds for name in getattr(kind, "parameter_names", ())}
    known |= {name for observer in observers for name in observer.parameters}
    for name in design.parameters.keys() - known:
        raise InputError(f"{design.name}: parameters: {unknown('key', name, sorted(known))}")


def tell_apart(observers: Sequence[Observer]) -> None:
    """Add their arguments to the names of namesakes, since tables have a row for each name."""
    counts = Counter(observer.name for observer in observers)
    for observer in observers:
        if counts[observer.name] > 1:
            observer.name += f" ({observer.describe_arguments()})"
    for name, count in Counter(observer.name for observer in observers).items():
        if count > 1:
            raise InputError(f"two observers are both '{name}'. Set the `name` of one of them.")
