"""Cain & Cain (2018): its claims, and the human shift that its t values imply."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...analysis import Section, Shifts, accuracy
from .base import Claim, Claims, Paper, Run

FULL, COV, LUM, AREA = "texture-full", "texture-cov", "texture-lum", "total-area"
T_VALUES = {FULL: -1.285, AREA: -10.553, LUM: -13.554}
"""t(19) of people's shifts against each observer's."""
MIDDLES = {FULL: 0.3125, LUM: 0.5625}
"""The paper fits curves to steps, which puts each shift at the middle of its bracket."""
ANALYTIC_AREA = 0.5


@dataclass(frozen=True, eq=False)
class DerivedHumanShift(Section):
    """Not a measurement: the paper prints no shift."""

    mean: float
    sem: float


def derive_human_shift(full: float, lum: float) -> DerivedHumanShift:
    """The t values share one mean and one SEM, so two observers' shifts give both."""
    sem = (lum - full) / (T_VALUES[FULL] - T_VALUES[LUM])
    return DerivedHumanShift(full + T_VALUES[FULL] * sem, sem)


class CainAndCain(Paper):
    def after_run(self, run: Run) -> Iterator[Section]:
        if run.is_preset and run.session.task.design.name == "cain2018":
            yield derive_human_shift(MIDDLES[FULL], MIDDLES[LUM])
            if claims := list(_claims(run)):
                yield Claims.of(claims)


def _claims(run: Run) -> Iterator[Claim]:
    answers, trials = run.answers, run.session.trials
    shifts = run.section(Shifts).shifts.set_index("source")
    shift, equal = shifts["shift"], trials.count_ratio == 0
    for name, least in (FULL, 0.95), (AREA, 1):
        if name in answers:
            right = accuracy(trials.level[equal], answers[name].probability[equal])
            claim = f"{name} can judge mean size with equal set sizes ({least:.0%} right or more)"
            yield Claim(claim, f"{right:.1%} right", right >= least)
    if FULL in answers:
        claim = f"{FULL} sees the more numerous side as larger (interval above 0)"
        yield Claim(claim, f"shift {shift[FULL]:.3f}", shifts.low[FULL] > 0)
    if "true-mean" in answers:
        claim = "Comparing true means gives no shift (below 0.01)"
        yield Claim(claim, f"shift {shift['true-mean']:.3f}", abs(shift["true-mean"]) < 0.01)
    if {FULL, COV} <= answers.keys():
        agreement = np.mean(answers[FULL].probability == answers[COV].probability)
        claim = f"{COV} makes the same predictions as {FULL} (on at least 99% of trials)"
        yield Claim(claim, f"{agreement:.1%} of trials", agreement >= 0.99)
    for name in LUM, AREA:
        if {name, FULL} <= answers.keys():
            ours = f"{shift[name]:.3f} against {shift[FULL]:.3f}"
            yield Claim(f"{name} shifts more than {FULL}", ours, shift[name] > shift[FULL])
    if {FULL, LUM} <= answers.keys():
        middle = (shifts.bracket_low + shifts.bracket_high) / 2
        human = derive_human_shift(middle[FULL], middle[LUM])
        area = human.mean - T_VALUES[AREA] * human.sem
        claim = (
            f"The t values fit our brackets: the middles of {FULL}'s and {LUM}'s predict the "
            f"analytic shift of {AREA}, {ANALYTIC_AREA} (within 0.02)"
        )
        yield Claim(claim, f"{area:.3f}", abs(area - ANALYTIC_AREA) < 0.02)
    for name, t in T_VALUES.items():
        if name in answers:
            how = "like people" if name == FULL else "more than people"
            yield Claim(f"{name} shifts {how}, t(19) = −{-t}", f"shift {shift[name]:.3f}", None)
