"""The protocol that every paper follows, and its claims."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import pandas as pd

from ...analysis import Section
from ...analysis.section import S
from ...design import Trials
from ...observers import Answers, Observer
from ..fits import Fits
from ..observing import Session


@dataclass(frozen=True)
class Run:
    """A finished run, for a paper to add to."""

    session: Session
    sections: list[Section]
    is_preset: bool
    """Whether the design and the observers are as shipped, so that claims can be checked."""
    link: str
    device: str
    jobs: int | None

    @property
    def answers(self) -> dict[str, Answers]:
        return {own.observer.name: own.answers for own in self.session.recordings}

    def section(self, kind: type[S]) -> S:
        return next(section for section in self.sections if isinstance(section, kind))


class Paper:
    def after_run(self, run: Run) -> Iterator[Section]:
        yield from ()

    def after_compare(
        self, observers: Sequence[Observer], trials: Trials, fits: Sequence[Fits], link: str
    ) -> Iterator[Section]:
        yield from ()


class Claim(NamedTuple):
    statement: str
    """With our criterion in parentheses."""
    ours: str
    holds: bool | None
    """None if it can't be tested."""


@dataclass(frozen=True, eq=False)
class Claims(Section):
    claims: pd.DataFrame

    @classmethod
    def of(cls, claims: Iterable[Claim], extension: bool = False) -> Self:
        """An `extension` tries claims on a design that the paper didn't make them for."""
        verdicts = {
            True: "held",
            False: "failed",
            None: "can't be tested without the authors' data",
        }
        if extension:
            verdicts |= {True: "extension: carries over", False: "extension: doesn't carry over"}
        rows = [(statement, ours, verdicts[holds]) for statement, ours, holds in claims]
        return cls(pd.DataFrame(rows, columns=["claim", "ours", "verdict"]))
