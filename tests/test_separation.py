import numpy as np
import pandas as pd
import pytest
from designs import TASKS, design_of
from scipy.optimize import minimize
from scipy.special import rel_entr
from scipy.stats import norm

import texture_observer as tob


def evidence_against_the_true_mean(design, trials, noise):
    """In bits a trial, by scipy: leaky people, against the best true mean."""
    decision = tob.LeakyObserver(design).respond(trials).decision_value
    p = 0.01 + 0.98 * norm.cdf(decision / noise)

    def divergence(theta):
        q = theta[2] / 2 + (1 - theta[2]) * norm.cdf(
            theta[0] + theta[1] * np.nanmean(trials.values[:, 0], axis=1)
        )
        return 1000 * np.mean(rel_entr(p, q) + rel_entr(1 - p, 1 - q))

    bounds = [(None, None), (None, None), (0.001, 0.5)]
    return minimize(divergence, [0, 1 / noise, 0.05], bounds=bounds).fun / 1000 / np.log(2)


@pytest.fixture(scope="module")
def leaky():
    return tob.separate(
        tob.load_design("wyart", {"trials": 200}), ["leaky", "true-mean"], noise=0.1
    )


def test_the_evidence_is_what_remains_once_the_rival_is_refitted(leaky):
    row = leaky.table.iloc[0]
    assert row.bits == pytest.approx(
        evidence_against_the_true_mean(leaky.design, leaky.trials, 0.1), rel=0.05
    )
    plain = tob.make_trials(leaky.design.replace({"trials": 5000, "seed": 9}))
    assert row.plain_bits == pytest.approx(
        evidence_against_the_true_mean(leaky.design, plain, 0.1), rel=0.15
    )
    assert row.bits > 3 * row.plain_bits and len(leaky.trials) == 200


def test_an_observer_that_the_other_contains_is_not_taken_as_the_truth(leaky):
    assert leaky.table.trials_needed[1] == np.inf
    assert "If true-mean is true, leaky can imitate it" in leaky.conclusion


@pytest.mark.parametrize("task", TASKS)
def test_right_answers_stay_balanced_in_every_task(task):
    found = tob.separate(design_of(task, "number", sequence=True), ["leaky", "amplification"])
    level = found.trials.level - (
        0 if task != "adjustment" else np.median(tob.make_trials(found.design).level)
    )
    assert abs(np.sign(level).mean()) < (0.02 if task != "adjustment" else 0.3)
    assert (found.table.bits > 1.5 * found.table.plain_bits).all()
    assert len(np.unique(np.nan_to_num(found.trials.values), axis=0)) == len(found.trials)


def test_most_trials_are_ordinary_where_an_observers_prior_is_the_designs():
    design = tob.load_design("li2017", {"trials": 60})
    found = tob.separate(design, ["efficient", "compressive"])
    own = {row.tobytes() for row in tob.make_trials(design).values}
    assert found.chosen.mean() < 0.5 and all(
        row.tobytes() in own for row in found.trials.values[~found.chosen]
    )
    assert "ordinary" in found.conclusion


def test_observers_that_cannot_be_told_apart_are_said_to_be():
    with pytest.raises(tob.InputError, match="can't be told apart"):
        tob.separate(design_of("probe", "size", count=4), ["count-bias", "true-mean"])
    with pytest.raises(tob.InputError, match="two different observers"):
        tob.separate("wyart", ["leaky", "leaky"])


def test_separating_trials_are_written_and_never_take_the_place_of_others(leaky, tmp_path):
    table = pd.read_csv(tob.write_stimuli(leaky, tmp_path))
    np.testing.assert_allclose(table.filter(like="item_"), leaky.trials.values[:, 0], atol=1e-8)
    assert pd.read_csv(tmp_path / "separation.csv").truth.tolist() == ["leaky", "true-mean"]
    tob.write_stimuli(leaky, tmp_path)
    with pytest.raises(tob.InputError, match="other stimuli"):
        tob.write_stimuli(leaky.design, tmp_path)
    other = tob.separate(
        leaky.design.replace({"parameters.recency": -0.3}), ["leaky", "true-mean"], noise=0.1
    )
    with pytest.raises(tob.InputError, match="other stimuli"):
        tob.write_stimuli(other, tmp_path)
