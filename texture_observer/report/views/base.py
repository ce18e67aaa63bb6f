"""The protocol that every view follows."""

from collections.abc import Iterator
from typing import Generic

import pandas as pd

from ...analysis import Condition
from ...analysis.section import S, with_condition
from ...experiments import Result
from ..formatting import named
from ..page import Page

Titled = tuple[str, pd.DataFrame]


class View(Generic[S]):
    """Shows a result's sections of one type: one for each condition. It computes no number."""

    shows: type[S]

    def __init__(self, result: Result) -> None:
        self.result, self.sections = result, result.find(self.shows)

    def opening(self, page: Page) -> None:
        """Add a figure that comes before all else."""

    def conclusions(self) -> Iterator[str]:
        """Sentences that open the report."""
        yield from ()

    def notes(self) -> Iterator[str]:
        """What a reader must know before the numbers."""
        yield from ()

    def brief(self) -> Iterator[Titled]:
        """Tables for the terminal."""
        yield from ()

    def draw(self, page: Page) -> None:
        """Add its figures and tables to the report."""

    def methods(self) -> Iterator[str]:
        """The sentences of a methods paragraph."""
        yield from ()

    def joined(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        """One table from one for each section, with the conditions in front."""
        pairs = zip(tables, self.sections, strict=True)
        return pd.concat([with_condition(t, own.condition) for t, own in pairs], ignore_index=True)


def where(condition: Condition) -> str:
    """The start of a sentence about one condition."""
    return f"{named(condition)}: " if condition else ""
