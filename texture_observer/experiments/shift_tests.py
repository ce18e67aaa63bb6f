"""People's shifts against each observer's: Cain & Cain's t test, and a test of equivalence."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..analysis import Section, Shifts
from ..analysis.inference import Mean, verdict
from ..analysis.shifts import expected_shift
from ..fitting import Recording
from .contest import Contest
from .people import OBSERVER, PARTICIPANT


@dataclass(frozen=True, eq=False)
class ShiftTests(Section):
    tests: pd.DataFrame

    @classmethod
    def of(cls, contest: Contest, shifts: Shifts, margin: float) -> Self:
        own = shifts.averageable[shifts.shifts.kind == PARTICIPANT]["shift"]
        observers = shifts.shifts[shifts.shifts.kind == OBSERVER].set_index("source")["shift"]
        people, rows = Mean.of(own), []
        for recording in contest.recordings:
            name, expected = recording.observer.name, observers_shift(contest, recording)
            difference = Mean.combined([people, expected], [1, -1])
            rows.append(
                {"observer": name, "shift": observers[name]}
                | {"expected_shift": expected.value, "expected_se": expected.error}
                | {"people_mean": people.value, "people_se": people.error, "people": people.people}
                | difference.interval.columns("difference")
                | {
                    "se": difference.error,
                    "t": difference.t,
                    "df": difference.df,
                    "p": difference.p,
                }
                | {"margin": margin, "p_equivalence": difference.p_equivalence(margin)}
                | {"verdict": verdict(difference, margin)}
            )
        return cls(pd.DataFrame(rows), condition=shifts.condition)


def observers_shift(contest: Contest, recording: Recording) -> Mean:
    """The shift that the observer would show on people's trials if it had their noise.

    Noise brings the far levels into the fit, so this is not always the shift that it has without.
    """
    trials = contest.responses.trials
    value, *variants = (expected_shift(trials, own) for own in contest.pooled_outcomes(recording))
    error = np.sqrt(np.mean((np.array(variants) - value) ** 2)) if variants else 0
    return Mean(value, float(error), recording.variant_df)
