import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp, ttest_ind, ttest_rel
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from texture_observer.analysis.differences import differences
from texture_observer.analysis.inference import Mean, holm, likelihood_ratio_p, verdict


def test_the_t_test_and_the_tost_are_the_usual_ones():
    shifts = np.random.default_rng(0).normal(0.3, 0.08, 20)
    ours, t = Mean.of(shifts - 0.33), ttest_1samp(shifts, 0.33)
    assert (ours.t, ours.p) == pytest.approx((t.statistic, t.pvalue))
    assert ours.p_equivalence(0.1) == pytest.approx(DescrStatsW(shifts).ttost_mean(0.23, 0.43)[0])
    assert ttest_1samp(shifts[:3], 0.39).pvalue > 0.05  # which is no evidence of agreement
    assert verdict(Mean.of(shifts[:3] - 0.39), 0.1) == "undecided"


def test_two_sources_of_chance_give_welchs_test():
    rng = np.random.default_rng(0)
    people, readouts = rng.normal(0.3, 0.1, 20), rng.normal(0.2, 0.2, 8)
    ours = Mean.combined([Mean.of(people), Mean.of(readouts)], [1, -1])
    welch = ttest_ind(people, readouts, equal_var=False)
    assert (ours.t, ours.df, ours.p) == pytest.approx((welch.statistic, welch.df, welch.pvalue))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holms_correction_is_statsmodels(p):
    corrected = holm([*p, np.nan])
    np.testing.assert_allclose(corrected[:-1], multipletests(p, method="holm")[1])
    assert np.isnan(corrected[-1])


@pytest.mark.parametrize("people", [1, 9])
@pytest.mark.parametrize("at_boundary", [True, False])
def test_the_likelihood_ratio_test_has_its_size(people, at_boundary):
    z = np.random.default_rng(0).normal(size=(4000, people))  # estimates of a mean of 0
    statistics = ((np.maximum(z, 0) if at_boundary else z) ** 2).sum(axis=1)
    rejected = [likelihood_ratio_p(own, people, at_boundary) < 0.05 for own in statistics]
    assert np.mean(rejected) == pytest.approx(0.05, abs=0.01)


def test_differences_are_paired_t_tests_corrected_within_their_kind():
    values = pd.DataFrame(
        np.random.default_rng(0).normal([0, 0.5, 1], 1, (12, 3)), columns=[*"abc"]
    )
    values.loc[0, "c"] = np.nan
    rows = pd.DataFrame(differences(values)).set_index(["a", "b"])
    complete = values.dropna()
    tests = [
        ttest_rel(values.a, values.b),
        ttest_rel(complete.a, complete.c),
        ttest_rel(complete.b, complete.c),
    ]
    np.testing.assert_allclose(
        rows.p[:3], multipletests([t.pvalue for t in tests], method="holm")[1]
    )
    others = ttest_rel(complete.b, (complete.a + complete.c) / 2).confidence_interval()
    assert tuple(rows.loc[("b", "others"), ["low", "high"]]) == pytest.approx(others)
    assert list(rows.people) == [12, 11, 11, 11, 11, 11]


def test_conditions_that_nobody_shares_are_compared_between_people():
    rng = np.random.default_rng(0)
    young, old = pd.Series(rng.normal(size=7)), pd.Series(rng.normal(size=5), range(7, 12))
    (row,) = differences(pd.DataFrame({"young": young, "old": old}))
    assert row["p"] == pytest.approx(ttest_ind(young, old, equal_var=False).pvalue)
    assert row["test"] == "between people"
