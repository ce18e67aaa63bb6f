"""Each command as a short composition of the earlier stages, which gives a `Result`."""

from .compare import compare
from .leaderboard import leaderboard
from .power import power
from .psychometric import psychometric
from .result import Result
from .run import run
from .separation import Separation, separate
from .sweep import sweep
from .trial_synthesis import synthesize_trial

__all__ = [
    "Result",
    "Separation",
    "compare",
    "leaderboard",
    "power",
    "psychometric",
    "run",
    "separate",
    "sweep",
    "synthesize_trial",
]
