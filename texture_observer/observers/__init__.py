"""Trials to a decision value and a choice probability for each."""

from .base import Answers, Observer, Parameter
from .efficient import EfficientObserver, StandardBayesObserver
from .item_rules import LargestItemsObserver, SubsampleObserver, TotalAreaObserver, TrueMeanObserver
from .registry import OBSERVERS, answer, in_blocks, make_observers, observer_names, train
from .robust import CompressiveObserver, RobustLossObserver
from .texture import TextureObserver

__all__ = [
    "OBSERVERS",
    "Answers",
    "CompressiveObserver",
    "EfficientObserver",
    "LargestItemsObserver",
    "Observer",
    "Parameter",
    "RobustLossObserver",
    "StandardBayesObserver",
    "SubsampleObserver",
    "TextureObserver",
    "TotalAreaObserver",
    "TrueMeanObserver",
    "answer",
    "in_blocks",
    "make_observers",
    "observer_names",
    "train",
]
