"""Finding trials that are there twice: in a copy, a partial save, or a merged file.

Names and the form of a file say nothing, so only the trials are compared. Two people may be shown
the same displays, even in the same order, but they don't make all the same errors.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from ..design import Trials

LEAST_TRIALS = 10
"""Fewer can be alike by chance, unless their response times are too."""
PROBE = 30
"""The length of the stretches of a record that are looked for elsewhere."""
MOST_MATCHES = 50
FALSE_ALARMS = 0.002
"""The chance, in a whole data set, of taking two people who answered alike for a repeat."""


class Record(NamedTuple):
    """One person's rows in one file."""

    file: str
    participant: str
    rows: np.ndarray


class Repeat(NamedTuple):
    record: Record
    other: Record
    trials: int
    certain: bool
    """If not, they are alike, but so accurate that two people could be."""


@dataclass(frozen=True)
class RepeatFinder:
    trials: Trials
    choices: np.ndarray
    times: np.ndarray
    records: list[Record]

    def find(self) -> Iterator[Repeat]:
        stimulus = _stimulus_codes(self.trials)
        answered = (2 * stimulus + self.choices).astype(np.uint32)
        found: set[frozenset[int]] = set()
        for i, j, own, others, in_order in (
            *self._in_order(answered),
            *self._in_any_order(answered),
        ):
            if frozenset((i, j)) not in found:
                certain = self._judge(i, j, own, others, in_order, stimulus, answered)
                if certain is not None:
                    found.add(frozenset((i, j)))
                    yield Repeat(self.records[i], self.records[j], len(own), certain)

    def _in_order(
        self, answered: np.ndarray
    ) -> Iterator[tuple[int, int, np.ndarray, np.ndarray, bool]]:
        """Runs of the same stimuli and answers, found from each record's start, middle and end."""
        sequences = [answered[record.rows] for record in self.records]
        starts = np.cumsum([0, *map(len, sequences)])
        everything = np.concatenate(sequences).tobytes()
        for i, own in enumerate(sequences):
            size = min(PROBE, len(own))
            for at in (
                dict.fromkeys([0, (len(own) - size) // 2, len(own) - size]) if size >= 3 else ()
            ):
                for hit in islice(_occurrences(everything, own[at : at + size]), MOST_MATCHES):
                    j = int(np.searchsorted(starts, hit, "right")) - 1
                    there = hit - starts[j]
                    before = _common_length(own[:at][::-1], sequences[j][:there][::-1])
                    length = before + _common_length(own[at:], sequences[j][there:])
                    if length >= size and (i != j or abs(there - at) >= max(size, length / 2)):
                        rows = (
                            self.records[i].rows[at - before :],
                            self.records[j].rows[there - before :],
                        )
                        yield i, j, rows[0][:length], rows[1][:length], True

    def _in_any_order(
        self, answered: np.ndarray
    ) -> Iterator[tuple[int, int, np.ndarray, np.ndarray, bool]]:
        """Whole records that are the same once sorted."""
        alike = defaultdict(list)
        for i, record in enumerate(self.records):
            alike[np.sort(answered[record.rows]).tobytes()].append(i)
        for same in alike.values():
            for i, j in islice(combinations(same, 2), MOST_MATCHES):
                yield i, j, self.records[i].rows, self.records[j].rows, False

    def _judge(
        self,
        i: int,
        j: int,
        own: np.ndarray,
        others: np.ndarray,
        in_order: bool,
        stimulus: np.ndarray,
        answered: np.ndarray,
    ) -> bool | None:
        """True for a repeat, False for a likeness worth a note, and None for neither."""
        times = np.sort([self.times[own], self.times[others]])
        timed = np.isfinite(times).all(axis=0)
        if timed.mean() > 0.5:
            unit = np.median(times[0, timed]) / np.median(times[1, timed])  # one may be in ms
            same = np.isclose(
                times[0, timed],
                10 ** np.round(np.log10(abs(unit))) * times[1, timed],
                rtol=2e-3,
                atol=6e-4,
            )
            return True if same.mean() > 0.9 else None
        if len(own) < LEAST_TRIALS:
            return None
        whole = i != j and len(own) in (len(self.records[i].rows), len(self.records[j].rows))
        # Any stretch of a record could have been the one that matched.
        tries = len(self.records) ** 2 / 2 if whole else len(self.records) * len(stimulus)
        if self._log_chance(own, stimulus, in_order) + np.log(tries) < np.log(FALSE_ALARMS):
            return True
        if not whole:
            return None
        same_name = self.records[i].participant == self.records[j].participant
        return same_name or (in_order and not self._others_had_this_order(own, stimulus, answered))

    def _log_chance(self, rows: np.ndarray, stimulus: np.ndarray, in_order: bool) -> float:
        """The most that any person with a rising curve could have of giving these very answers."""
        from scipy.optimize import isotonic_regression

        trials = self.trials[rows]
        level = trials.level
        if trials.values is not None and np.isnan(level).any():
            level = np.nanmean(trials.values[:, 0], axis=1)
        table = pd.DataFrame(
            {"ratio": trials.count_ratio, "level": level.round(2), "choice": self.choices[rows]}
        )
        total = 0.0
        for _, curve in table.groupby("ratio"):
            counts = curve.groupby("level").choice.agg(["sum", "size"])
            k, n = counts.to_numpy(float).T
            p = np.clip(isotonic_regression(k / n, weights=n).x, 0, 1)
            total += np.sum(xlogy(k, p) + xlogy(n - k, 1 - p))
        if not in_order:  # the answers to one stimulus could have come in any order
            k, n = table.choice.groupby(stimulus[rows]).agg(["sum", "size"]).to_numpy(float).T
            total += np.sum(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
        return float(total)

    def _others_had_this_order(
        self, rows: np.ndarray, stimulus: np.ndarray, answered: np.ndarray
    ) -> bool:
        """Whether someone began with these stimuli and answered otherwise: a fixed order, then."""
        starts = (record.rows[: len(rows)] for record in self.records)
        return any(
            np.array_equal(stimulus[start], stimulus[rows])
            and (answered[start] != answered[rows]).any()
            for start in starts
        )


def _stimulus_codes(trials: Trials) -> np.ndarray:
    """A number for each distinct stimulus, coarse enough to survive a spreadsheet's rounding."""
    if trials.ids is not None:
        return pd.factorize(trials.ids)[0]
    if trials.counts is not None:
        described = np.c_[trials.counts, _coarse(trials.level)]
    else:
        assert trials.values is not None
        described = _coarse(np.nanmean(trials.values[:, 0], axis=1))[:, None]
    return pd.util.hash_pandas_object(pd.DataFrame(described), index=False).factorize()[0]


def _coarse(values: np.ndarray) -> np.ndarray:
    """In steps of about a 30th of their spread, with edges away from any round number."""
    return np.floor(values / (np.std(values) / 30 or 1) + 0.37)


def _occurrences(everything: bytes, run: np.ndarray) -> Iterator[int]:
    wanted, position = run.tobytes(), -1
    while (position := everything.find(wanted, position + 1)) >= 0:
        if position % run.itemsize == 0:
            yield position // run.itemsize


def _common_length(a: np.ndarray, b: np.ndarray) -> int:
    size = min(len(a), len(b))
    return int(np.argmin(np.r_[a[:size] == b[:size], False]))
