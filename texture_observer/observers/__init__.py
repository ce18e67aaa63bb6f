"""Trials to a decision value and a choice probability for each. One file a family."""

from .answering import in_blocks, prepare
from .base import Answers, Observer, Training
from .efficient import EfficientObserver, StandardBayesObserver
from .fingerprint import fingerprint
from .item_rules import (
    LargestItemsObserver,
    SubsampleObserver,
    SummaryObserver,
    TotalAreaObserver,
    TrueMeanObserver,
)
from .parameter import Parameter, Simpler
from .registry import (
    OBSERVERS,
    Observers,
    check_parameters,
    chosen_observers,
    make_observer,
    make_observers,
    tell_apart,
)
from .robust import CompressiveObserver, RobustLossObserver
from .texture import TextureObserver

__all__ = [
    "OBSERVERS",
    "Answers",
    "CompressiveObserver",
    "EfficientObserver",
    "LargestItemsObserver",
    "Observer",
    "Observers",
    "Parameter",
    "RobustLossObserver",
    "Simpler",
    "StandardBayesObserver",
    "SubsampleObserver",
    "SummaryObserver",
    "TextureObserver",
    "TotalAreaObserver",
    "Training",
    "TrueMeanObserver",
    "check_parameters",
    "chosen_observers",
    "fingerprint",
    "in_blocks",
    "make_observer",
    "make_observers",
    "prepare",
    "tell_apart",
]
