from .analysis import fit_psychometric
from .design import Design, Trials, load_design
from .errors import InputError, NotApplicableError
from .experiments import (
    Result,
    Separation,
    compare,
    leaderboard,
    power,
    psychometric,
    run,
    separate,
    sweep,
)
from .features import measure_files
from .files import read_image
from .fitting import fit_observer
from .images import Renderer
from .observers import (
    OBSERVERS,
    AmplificationObserver,
    Answers,
    CompressiveObserver,
    CountBiasObserver,
    EfficientObserver,
    EquivalentNoiseObserver,
    FovealObserver,
    ImageObserver,
    LargestItemsObserver,
    LeakyObserver,
    NetworkObserver,
    Observer,
    Parameter,
    PopulationObserver,
    RobustLossObserver,
    Simpler,
    StandardBayesObserver,
    SubsampleObserver,
    SummaryObserver,
    TextureObserver,
    TotalAreaObserver,
    TrueMeanObserver,
    WeightingObserver,
)
from .parallel import use_scheduler
from .progress import show_progress
from .report import write_result, write_statistics, write_stimuli, write_synthesis
from .responses import load_mapping, read_responses
from .statistics import TextureStatistics, texture_statistics
from .studies import STUDIES
from .synthesis import synthesize
from .tasks import make_trials, training_trials

__all__ = [
    "OBSERVERS",
    "STUDIES",
    "AmplificationObserver",
    "Answers",
    "CompressiveObserver",
    "CountBiasObserver",
    "Design",
    "EfficientObserver",
    "EquivalentNoiseObserver",
    "FovealObserver",
    "ImageObserver",
    "InputError",
    "LargestItemsObserver",
    "LeakyObserver",
    "NetworkObserver",
    "NotApplicableError",
    "Observer",
    "Parameter",
    "PopulationObserver",
    "Renderer",
    "Result",
    "RobustLossObserver",
    "Separation",
    "Simpler",
    "StandardBayesObserver",
    "SubsampleObserver",
    "SummaryObserver",
    "TextureObserver",
    "TextureStatistics",
    "TotalAreaObserver",
    "Trials",
    "TrueMeanObserver",
    "WeightingObserver",
    "compare",
    "fit_observer",
    "fit_psychometric",
    "leaderboard",
    "load_design",
    "load_mapping",
    "make_trials",
    "measure_files",
    "power",
    "psychometric",
    "read_image",
    "read_responses",
    "run",
    "separate",
    "show_progress",
    "sweep",
    "synthesize",
    "texture_statistics",
    "training_trials",
    "use_scheduler",
    "write_result",
    "write_statistics",
    "write_stimuli",
    "write_synthesis",
]
