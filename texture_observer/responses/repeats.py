"""Finding trials that are there twice: in a copy, a partial save, or a merged file.

Names and the form of a file say nothing, so only the trials are compared. Two people may be shown
the same displays, even in the same order, but they don't make all the same errors.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..design import Trials
from ..tasks.responding import Response

LEAST_TRIALS = 10
"""Fewer can be alike by chance, unless their response times are too."""
PROBE = 30
"""The length of the stretches of a record that are looked for elsewhere."""
PROBES = 5
MOST_MATCHES = 50
FALSE_ALARMS = 0.002
"""The chance, in a whole data set, of taking two people who answered alike for a repeat."""


class Record(NamedTuple):
    """One person's rows in one file."""

    file: str
    participant: str
    rows: np.ndarray


class Likeness(Enum):
    REPEAT = auto()
    EDITED = auto()
    """Alike far beyond chance, but with other answers on some trials, under another name."""
    ACCURATE = auto()
    """The same throughout, but with so few errors that two people could be."""


class Repeat(NamedTuple):
    record: Record
    other: Record
    trials: int
    likeness: Likeness


class _Match(NamedTuple):
    """Rows of two records that have the same stimuli and answers."""

    record: Record
    other: Record
    rows: np.ndarray
    other_rows: np.ndarray
    in_order: bool = True
    contradicted: bool = False
    """Whether it ends at a stimulus that the two answered differently."""


class RepeatFinder:
    def __init__(
        self,
        trials: Trials,
        kind: Response,
        choices: np.ndarray,
        times: np.ndarray,
        records: list[Record],
    ) -> None:
        self.trials, self.kind, self.times, self.records = (
            _with_levels(trials),
            kind,
            times,
            records,
        )
        self.choices, self.stimulus = kind.coded(choices), _stimulus_codes(self.trials)
        answers, kinds = pd.factorize(_coarse(self.choices))
        self.answered = pd.factorize(self.stimulus * len(kinds) + answers)[0].astype(np.uint32)

    def find(self) -> Iterator[Repeat]:
        """At most one for each pair of records."""
        found: set[frozenset[int]] = set()
        for match in chain(self._runs(), self._same_when_sorted()):
            pair = frozenset((id(match.record), id(match.other)))
            if pair not in found and (likeness := self._judge(match)):
                found.add(pair)
                yield Repeat(match.record, match.other, len(match.rows), likeness)

    def _runs(self) -> Iterator[_Match]:
        """Those that contain one of a few stretches of a record."""
        starts = np.cumsum([0, *(len(record.rows) for record in self.records)])
        everything = self.answered[np.concatenate([own.rows for own in self.records])].tobytes()
        for record in (record for record in self.records if len(record.rows) >= 3):
            size = min(PROBE, len(record.rows))
            for at in np.unique(np.linspace(0, len(record.rows) - size, PROBES, dtype=int)):
                probe = self.answered[record.rows[at : at + size]]
                for hit in islice(_occurrences(everything, probe), MOST_MATCHES):
                    index = np.searchsorted(starts, hit, "right") - 1
                    other, there = self.records[index], hit - starts[index]
                    if other is not record or abs(there - at) >= size:
                        match = self._extended(record, at, other, there)
                        if len(match.rows) >= size:
                            yield match

    def _extended(self, record: Record, at: int, other: Record, there: int) -> _Match:
        """The longest run through these two places."""
        before = min(at, there)
        rows, other_rows = record.rows[at - before :], other.rows[there - before :]
        length = min(len(rows), len(other_rows))
        breaks = np.flatnonzero(self.answered[rows[:length]] != self.answered[other_rows[:length]])
        ends = np.r_[breaks[breaks < before][-1:], breaks[breaks >= before][:1]]
        run = slice(
            breaks[breaks < before].max(initial=-1) + 1,
            breaks[breaks >= before].min(initial=length),
        )
        contradicted = (self.stimulus[rows[ends]] == self.stimulus[other_rows[ends]]).any()
        return _Match(record, other, rows[run], other_rows[run], True, bool(contradicted))

    def _same_when_sorted(self) -> Iterator[_Match]:
        alike = defaultdict(list)
        for record in self.records:
            alike[np.sort(self.answered[record.rows]).tobytes()].append(record)
        for records in alike.values():
            for one, other in islice(combinations(records, 2), MOST_MATCHES):
                yield _Match(one, other, one.rows, other.rows, in_order=False)

    def _judge(self, match: _Match) -> Likeness | None:
        record, other, rows = match[:3]
        same_name = record.participant == other.participant
        beyond_chance = Likeness.EDITED if match.contradicted and not same_name else Likeness.REPEAT
        if (same_times := self._same_times(match)) is not None:
            return beyond_chance if same_times else None
        if len(rows) < LEAST_TRIALS:
            return None
        whole = record is not other and len(rows) in (len(record.rows), len(other.rows))
        # Otherwise any stretch of any record could have been the one that matched.
        tries = len(self.records) * (len(self.records) / 2 if whole else len(self.choices))
        in_any_order = None if match.in_order else self.stimulus[rows]
        chance = self.kind.log_chance(self.trials[rows], self.choices[rows], in_any_order)
        if chance + np.log(tries) < np.log(FALSE_ALARMS):
            return beyond_chance
        if not whole:
            return None
        unexplained = same_name or (match.in_order and not self._others_had_this_order(rows))
        return Likeness.REPEAT if unexplained else Likeness.ACCURATE

    def _same_times(self, match: _Match) -> bool | None:
        """None without response times. One file may have them in seconds and the other in ms."""
        times = np.sort([self.times[match.rows], self.times[match.other_rows]])
        one, other = times[:, (times > 0).all(axis=0)]
        if len(one) <= len(match.rows) / 2:
            return None
        unit = 10 ** np.round(np.log10(np.median(one) / np.median(other)))
        return bool(np.isclose(one, unit * other, rtol=2e-3, atol=6e-4).mean() > 0.9)

    def _others_had_this_order(self, rows: np.ndarray) -> bool:
        """Whether someone began with these stimuli and answered otherwise: a fixed order, then."""
        return any(
            np.array_equal(self.stimulus[start], self.stimulus[rows])
            and (self.choices[start] != self.choices[rows]).any()
            for start in (record.rows[: len(rows)] for record in self.records)
        )


def _with_levels(trials: Trials) -> Trials:
    """Where neither a file nor a design gives any, the items' mean stands in."""
    light = trials.without_items()
    if trials.values is None or not np.isnan(trials.level).any():
        return light
    return replace(light, level=np.nanmean(trials.values[:, 0], axis=1))


def _stimulus_codes(trials: Trials) -> np.ndarray:
    """A number for each distinct stimulus, coarse enough to survive a spreadsheet's rounding."""
    if trials.ids is not None:
        return pd.factorize(trials.ids)[0]
    steps = _coarse(trials.level)
    described = pd.DataFrame(steps if trials.counts is None else np.c_[trials.counts, steps])
    return pd.util.hash_pandas_object(described, index=False).factorize()[0]


def _coarse(values: np.ndarray) -> np.ndarray:
    return np.floor(values / (np.std(values) / 30 or 1) + 0.37)  # with no edge at a round number


def _occurrences(everything: bytes, run: np.ndarray) -> Iterator[int]:
    wanted, position = run.tobytes(), -1
    while (position := everything.find(wanted, position + 1)) >= 0:
        if position % run.itemsize == 0:
            yield position // run.itemsize
