"""The response model that an observer needs in its task."""

from ..observers import NoisyObserver, Observer
from .adjustment import AddedScatterModel, OwnScatterModel
from .choice import ChoiceModel
from .response_model import ResponseModel


def response_model(
    observer: Observer, has_noise: bool, lapse: float | None = None
) -> ResponseModel:
    """`has_noise` says whether it has noise of its own in a choice. `lapse` fixes the rate."""
    if observer.task.asks_choice:
        return ChoiceModel(not has_noise, lapse)
    if isinstance(observer, NoisyObserver):
        return OwnScatterModel(observer, lapse)
    return AddedScatterModel(observer, lapse)
