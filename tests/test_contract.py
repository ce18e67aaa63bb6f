"""Every observer, in every task: it refuses with its reason, or it answers and can be fitted."""

from dataclasses import replace

import numpy as np
import pytest
from designs import TASKS, design_of

import texture_observer as tob
from texture_observer.observers import make_observers

KINDS = [("size", True), ("orientation", False), ("number", True)]
"""A feature, and whether its items come in sequence."""
WITH_STANDARD = {"ensemble", "probe"}
APPLIES = {
    "total-area": {"comparison"},
    "efficient": WITH_STANDARD,
    "standard-bayes": WITH_STANDARD,
    "compressive": WITH_STANDARD,
}
"""The tasks of those that can't do them all."""


def check_contract(given, design):
    """Whether the observer applies."""
    try:
        (observer,) = make_observers(design, [given])
    except tob.NotApplicableError as error:
        assert design.name in str(error)
        return False
    trials = tob.make_trials(design)
    assert observer.fit() is observer
    decision, probability = observer.respond(trials)
    assert decision.shape == probability.shape == (len(trials),)
    assert np.isfinite(decision).all() and (abs(probability - 0.5) <= 0.5).all()
    predicted = observer.predict(trials)
    np.testing.assert_allclose(observer.predict(trials[::-3]), predicted[::-3], atol=1e-5)
    if (observer.name, design.items and design.items.kind) == ("texture-lum", "grating"):
        return True  # it can't see orientation
    assert np.corrcoef(trials.level, decision)[0, 1] > 0.6, "it can't do the task"
    if observer.task.asks_choice:
        assert np.corrcoef(decision, probability)[0, 1] > 0.5, "its two answers disagree"
    if design.two_sided:
        x = trials.x if observer.sees_pixels or not design.items else 128 - trials.x
        mirrored = replace(trials, x=x).mirrored()
        round_off = 1e-6 if observer.name == "population" else 0  # it works in single precision
        np.testing.assert_allclose(observer.predict(mirrored), 1 - probability, atol=round_off)
    if not observer.sees_pixels:  # pixels are tested apart, since measuring them again is slow
        np.testing.assert_array_equal(make_observers(design, [given])[0].predict(trials), predicted)
    check_fit(observer, trials)
    return True


def check_fit(observer, trials):
    """To a person who follows the level, with noise, it does better than guessing."""
    task, rng = observer.task, np.random.default_rng(0)
    seen = trials.level + rng.normal(0, trials.level.std() / 2, len(trials))
    if task.asks_choice:
        responses, guessing = seen > 0, np.log(0.5)
    else:
        responses, guessing = task.columns.response.written(seen), -np.log(task.feature.span)
    fit = tob.fit_observer(observer, trials, responses)
    assert fit.log_likelihood > fit.cv_log_likelihood > guessing * len(trials)
    assert {"bias", "lapse"} <= fit.parameters.keys()


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", tob.OBSERVERS)
def test_every_observer_keeps_the_contract_in_every_task(name, task):
    designs = [design_of(task, feature, sequence=sequence) for feature, sequence in KINDS]
    applied = [check_contract(name, design) for design in designs]
    assert any(applied) == (task in APPLIES.get(name, TASKS))


@pytest.mark.parametrize("task", TASKS)
def test_an_observer_that_is_always_wrong_breaks_the_contract(task):
    class Contrary(tob.TrueMeanObserver):
        def respond(self, trials):
            decision, probability = super().respond(trials)
            return tob.Answers(-decision, 1 - probability)

    with pytest.raises(AssertionError, match="can't do the task"):
        check_contract(Contrary, design_of(task, "size"))
