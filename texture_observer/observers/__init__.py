"""Trials to a decision value and a choice probability for each. One file a family."""

from .answering import in_blocks, prepare
from .base import Answers, NoisyObserver, Observer, Training
from .efficient import EfficientObserver, StandardBayesObserver
from .equivalent_noise import EquivalentNoiseObserver
from .fingerprint import fingerprint
from .image import ImageObserver
from .item_rules import (
    CountBiasObserver,
    LargestItemsObserver,
    SubsampleObserver,
    SummaryObserver,
    TotalAreaObserver,
    TrueMeanObserver,
)
from .network import NetworkObserver
from .parameter import Parameter, Simpler
from .population import PopulationObserver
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
from .weighting import AmplificationObserver, FovealObserver, LeakyObserver, WeightingObserver

__all__ = [
    "OBSERVERS",
    "AmplificationObserver",
    "Answers",
    "CompressiveObserver",
    "CountBiasObserver",
    "EfficientObserver",
    "EquivalentNoiseObserver",
    "FovealObserver",
    "ImageObserver",
    "LargestItemsObserver",
    "LeakyObserver",
    "NetworkObserver",
    "NoisyObserver",
    "Observer",
    "Observers",
    "Parameter",
    "PopulationObserver",
    "RobustLossObserver",
    "Simpler",
    "StandardBayesObserver",
    "SubsampleObserver",
    "SummaryObserver",
    "TextureObserver",
    "TotalAreaObserver",
    "Training",
    "TrueMeanObserver",
    "WeightingObserver",
    "check_parameters",
    "chosen_observers",
    "fingerprint",
    "in_blocks",
    "make_observer",
    "make_observers",
    "prepare",
    "tell_apart",
]
