"""Counting what was not analyzed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ..analysis import Condition, Section
from ..analysis.section import with_condition

EVERYTHING = "everything"


@dataclass(frozen=True, eq=False)
class LeftOut(Section):
    left_out: pd.DataFrame
    """`file`, `reason` and `rows`, and the `scope`: the part of the result that lacks them."""


@dataclass
class Ledger:
    """Collects the rows of a `LeftOut` while an experiment runs."""

    parts: list[pd.DataFrame] = field(default_factory=list)

    def add(
        self, rows: int, reason: str, scope: str = EVERYTHING, condition: Condition = ()
    ) -> None:
        if rows:
            row = {"file": "", "reason": reason, "rows": int(rows), "scope": scope}
            self.parts.append(with_condition(pd.DataFrame([row]), condition))

    def add_unused(self, sections: Iterable[Section]) -> None:
        for section in sections:
            for (scope, reason), rows in section.unused.items():
                self.add(rows, reason, scope, section.condition)

    def sections(self) -> list[LeftOut]:
        return [LeftOut(pd.concat(self.parts, ignore_index=True))] if self.parts else []
