"""[images]: a user's own displays."""

from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from .base import TaskSettings


class ImageTable(TaskSettings):
    """A user's own displays, listed in a table."""

    table: Path
    ensembles: Literal[1, 2] = 2
    reference: Path | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.reference and self.ensembles == 2:
            raise ValueError("a 'reference' image goes with ensembles = 1.")
        return self

    @property
    def judged(self) -> str | None:
        return "mean" if self.ensembles == 2 else None

    def unused_elsewhere(self, training_ratio: float) -> dict[str, str]:
        keys = "training.ratio", "training.examples", "training.sets", "testing.displays"
        return dict.fromkeys(keys, "the table lists the trials to learn from and to test")
