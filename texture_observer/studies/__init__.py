"""Published data sets: where each is, whose it is, and how it becomes a table of trials."""

from .balaguer import Squircles
from .base import Study
from .download import study_table
from .killebrew import Killebrew, KillebrewScatter
from .ni2025 import Ni2025
from .sengupta import Sengupta2024, Sengupta2024Durations
from .talluri2018 import Talluri2018
from .wyart import Wyart

STUDIES: dict[str, Study] = {
    study.name: study
    for study in (
        Killebrew(),
        Sengupta2024(),
        Sengupta2024Durations(),
        KillebrewScatter(),
        Ni2025(),
        Squircles(),
        Wyart(),
        Talluri2018(),
    )
}

__all__ = ["STUDIES", "Study", "study_table"]
