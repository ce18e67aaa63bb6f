"""The published data that go with a study's preset."""

from dataclasses import dataclass
from pathlib import Path

from ..analysis import Section
from ..design import Design
from ..errors import InputError
from ..studies import STUDIES, study_table


@dataclass(frozen=True, eq=False)
class Credit(Section):
    """Whose data they are, where they are from, their license, and what was left out of them."""

    credit: str


def published(design: Design) -> tuple[Path, list[Credit]]:
    if design.name not in STUDIES:
        raise InputError(
            f"{design.name} has no published data, so give response files. These presets need "
            f"none: {', '.join(STUDIES)}."
        )
    study = STUDIES[design.name]
    return study_table(study), [Credit(study.account)]
