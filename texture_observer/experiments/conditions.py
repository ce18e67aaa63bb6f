"""Comparing conditions on every measure that each person has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from ..analysis import Condition, Section
from ..analysis.differences import differences
from ..analysis.inference import Mean
from ..analysis.section import label
from .fits import Fits
from .people import PARTICIPANT


@dataclass(frozen=True, eq=False)
class Differences(Section):
    """Those of one condition, `a`, from later ones and from the others together."""

    differences: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Measures(Section):
    """One condition's mean over people of each measure, beside people's own values."""

    measures_by_person: pd.DataFrame
    condition_means: pd.DataFrame


def compare_conditions(sections: Sequence[Section]) -> list[Section]:
    """Nothing, unless the sections are of several conditions."""
    values: dict[Condition, list[pd.DataFrame]] = {}
    for section in sections:
        values.setdefault(section.condition, []).extend(_measures(section))
    tables = {
        condition: pd.concat(own, ignore_index=True) for condition, own in values.items() if own
    }
    if len(tables) < 2:
        return []
    labels = [label(condition) for condition in tables]
    everything = pd.concat(tables.values(), keys=labels, names=["label", None]).reset_index("label")
    rows = []
    for (observer, measure), own in everything.groupby(["observer", "measure"], sort=False):
        if own.value.nunique() > 1:  # a lapse rate that was fixed can't differ
            wide = own.pivot(index=PARTICIPANT, columns="label", values="value").reindex(
                columns=labels
            )
            rows += [{"measure": measure, "observer": observer} | row for row in differences(wide)]
    table = pd.DataFrame(rows)
    return [
        *(Measures(own, _means(own), condition=condition) for condition, own in tables.items()),
        *(Differences(table[table.a == label(c)], condition=c) for c in tables if len(table)),
    ]


def _measures(section: Section) -> Iterator[pd.DataFrame]:
    """Rows of observer (empty for a measure of people alone), measure, participant and value."""
    if isinstance(section, Fits):
        for observer, measure in section.parameters[["observer", "parameter"]].to_numpy():
            own = section.fits[section.fits.observer == observer]
            yield _rows(observer, measure, own.participant, own[measure])
    elif (overview := section.averageable) is not None:
        own = overview[overview.kind == PARTICIPANT]
        for measure in own.columns.intersection(section.measures):
            yield _rows("", measure, own.source, own[measure])


def _rows(observer: str, measure: str, people: pd.Series, values: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {"measure": measure, "observer": observer, PARTICIPANT: people, "value": values}
    )


def _means(values: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (measure, observer), own in values.groupby(["measure", "observer"], sort=False):
        mean = Mean.of(own.value)
        rows.append((measure, observer, *mean.interval, mean.people))
    return pd.DataFrame(rows, columns=["measure", "observer", "mean", "low", "high", "people"])
