"""One view for each type of section. All the prose of a result is here."""

from .accounting import (
    AccountView,
    CreditView,
    LeftOutView,
    RecognizedView,
    ScreeningView,
    ShownView,
)
from .adjustments import AdjustmentsView
from .base import View
from .conditions import DifferencesView
from .curves import CurvesView
from .fits import FitsView
from .grids import PowerView, SweepView
from .leaderboard import LeaderboardView
from .observers import ExamplesView, ModelsView
from .papers import (
    AdaptationView,
    ClaimsView,
    DerivedHumanShiftView,
    OtherVariancesView,
    UnimodalView,
)
from .pses import PsesView
from .shifts import ShiftsView, ShiftTestsView
from .weights import WeightsView

VIEWS: list[type[View]] = [
    LeaderboardView,
    DifferencesView,
    ExamplesView,
    ModelsView,
    ShiftsView,
    ShiftTestsView,
    DerivedHumanShiftView,
    FitsView,
    PsesView,
    AdjustmentsView,
    CurvesView,
    WeightsView,
    UnimodalView,
    AdaptationView,
    OtherVariancesView,
    SweepView,
    PowerView,
    ClaimsView,
    CreditView,
    ScreeningView,
    AccountView,
    RecognizedView,
    ShownView,
    LeftOutView,
]
"""In the order of the report."""

__all__ = ["VIEWS", "View"]
