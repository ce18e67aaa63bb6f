"""The protocol that every study follows."""

from abc import ABC, abstractmethod
from importlib.resources import files
from pathlib import Path
from typing import ClassVar, NamedTuple
from urllib.parse import quote

import numpy as np
import pandas as pd

FILES = "https://raw.githubusercontent.com/{repository}/{commit}/{place}"
BLOBS = "https://api.github.com/repos/{repository}/git/blobs/{place}"
"""For a file whose name may be a person's. GitHub serves 60 of these an hour without a login."""


class Source(NamedTuple):
    url: str
    sha256: str


class Study(ABC):
    """Its `name` is also that of its preset, and of its list of files in sources/."""

    name: ClassVar[str]
    authors: ClassVar[str]
    repository: ClassVar[str]
    """On GitHub."""
    commit: ClassVar[str]
    license: ClassVar[str] = "no license stated"
    conditions: ClassVar[tuple[str, ...]] = ()
    """The columns whose values are fitted apart."""
    omitted: ClassVar[str] = ""
    """What `convert` leaves out of the authors' files, with counts. Reports repeat it."""
    effect: ClassVar[str]
    """What its people's responses are shown against: the count ratio, or a grouping of items."""

    @abstractmethod
    def convert(self, paths: list[Path]) -> pd.DataFrame:
        """The standard columns, from the authors' files in the order of `sources`.

        People are numbered, so that no name gets any further.
        """

    @property
    def credit(self) -> str:
        return f"{self.authors}, github.com/{self.repository} at {self.commit[:7]}; {self.license}"

    @property
    def account(self) -> str:
        """The credit, and what the table lacks."""
        omitted = f" Left out of the authors' files: {self.omitted}." * bool(self.omitted)
        return f"Data: {self.credit}.{omitted}"

    @property
    def sources(self) -> list[Source]:
        """Each line of the list is a checksum, and then a path or blob:ID."""
        listed = files(__package__).joinpath("sources", f"{self.name}.txt").read_text("utf-8")
        sources = []
        for sha256, place in (line.split(" ", 1) for line in listed.splitlines()):
            pattern = BLOBS if place.startswith("blob:") else FILES
            place = quote(place.removeprefix("blob:"))
            sources.append(
                Source(
                    pattern.format(repository=self.repository, commit=self.commit, place=place),
                    sha256,
                )
            )
        return sources


def numbered(stem: str, values: np.ndarray, decimals: int = 4) -> dict[str, np.ndarray]:
    """The columns stem_1, stem_2 and so on, from values (trials, items)."""
    return {f"{stem}_{i + 1}": column.round(decimals) for i, column in enumerate(values.T)}
