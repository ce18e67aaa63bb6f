"""On simulated tables, which stand where the studies' own would be kept."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from scipy.stats import norm, t, ttest_rel

import texture_observer as tob
from texture_observer.experiments.leaderboard.cells import Job
from texture_observer.tasks import task_of

OBSERVERS = ["leaky", "amplification", "count-bias", "foveal"]


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Leaky people for wyart, and people with a shift for sengupta2024."""
    monkeypatch.setenv("TEXTURE_OBSERVER_DATA", str(tmp_path))
    rng = np.random.default_rng(0)
    for name, source, noise in (
        ("wyart", tob.LeakyObserver, 0.15),
        ("sengupta2024", tob.CountBiasObserver, 0.5),
    ):
        design = tob.load_design(name, {"trials": 1800} if name == "wyart" else {"draws": 30})
        trials, columns = tob.make_trials(design), task_of(design).columns
        choices = rng.random(len(trials)) < norm.cdf(
            source(design).respond(trials).decision_value / noise
        )
        table = columns.with_responses(trials, np.arange(len(trials)), choices)
        table = table.filter(regex=r"^item_|_(n|mean)$|response|choice")
        labels = {
            "participant": np.arange(len(table)) % 6,
            "experiment": np.arange(len(table)) // 6 % 2,
        }
        table.assign(**labels).to_csv(tmp_path / f"{name}.csv", index=False)
    return tmp_path


def test_bits_are_compares_held_out_likelihoods_against_the_true_mean(data):
    table = tob.leaderboard("wyart", OBSERVERS, jobs=1)["leaderboard"].set_index("observer")
    fits = tob.compare(
        "wyart", observers=["true-mean", "leaky", "amplification"], by="experiment", jobs=1
    )["fits"]
    scores = fits.pivot_table("cv_log_likelihood", "participant", "observer", "sum") / (
        300 * np.log(2)
    )
    bits = scores.leaky - scores["true-mean"]
    expected = bits.mean(), *t.interval(0.95, 5, bits.mean(), bits.sem())
    np.testing.assert_allclose(table.loc["leaky", ["bits", "low", "high"]].astype(float), expected)
    assert table.p_best["amplification"] == pytest.approx(
        ttest_rel(scores.leaky, scores.amplification).pvalue
    )
    assert table.bits["true-mean"] == 0 and list(table.index[table.tied]) == ["leaky"]
    assert (
        np.isnan(table.bits["count-bias"])
        and table.note["count-bias"] == "it judges the sizes of items"
    )


def test_the_report_opens_with_the_table_and_shows_each_study(data, tmp_path):
    result = tob.leaderboard(["wyart", "sengupta2024"], OBSERVERS, jobs=1)
    table = result["leaderboard"].set_index(["study", "observer"])
    assert (
        table.best["sengupta2024", "count-bias"]
        and "positions" in table.note["sengupta2024", "foveal"]
    )
    effect = (
        result["effects"]
        .query("study == 'sengupta2024'")
        .pivot(index="x", columns="source", values="value")
    )
    np.testing.assert_allclose(effect["count-bias"], effect.people, atol=0.06)
    assert np.ptp(effect["true-mean"]) < 0.01 and np.ptp(effect.people) > 0.2
    html = tob.write_result(result, tmp_path / "out").read_text()
    places = [
        html.index(part)
        for part in (
            "figures/leaderboard.pdf",
            "leaky is best",
            "effect_wyart.pdf",
            "Assumed: sizes",
        )
    ]
    assert places == sorted(places) and "GPL-3.0" in html


def test_an_interrupted_run_resumes_and_a_new_observer_costs_only_its_own_fits(data, monkeypatch):
    fitted, call = [], Job.__call__

    def counting(job):
        if (name := job.observers[0].name) == "amplification" and "stopped" not in fitted:
            fitted.append("stopped")
            raise KeyboardInterrupt
        fitted.append(name)
        return call(job)

    monkeypatch.setattr(Job, "__call__", counting)
    options = {"checkpoints": data / "cells", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        tob.leaderboard("wyart", OBSERVERS, **options)
    resumed = tob.leaderboard("wyart", OBSERVERS, **options)
    tob.leaderboard("wyart", [*OBSERVERS, "subsample"], **options)
    assert fitted == ["true-mean", "leaky", "stopped", "amplification", "subsample"]
    pd.testing.assert_frame_equal(
        resumed["leaderboard"], tob.leaderboard("wyart", OBSERVERS, jobs=2)["leaderboard"]
    )

    fitted.clear()
    pd.read_csv(data / "wyart.csv")[:-1].to_csv(data / "wyart.csv", index=False)
    tob.leaderboard("wyart", ["leaky"], **options)
    assert fitted == ["true-mean", "leaky"]


def test_the_manuals_new_observer_takes_its_place(data, monkeypatch):
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "leaderboard.md").read_text("utf-8"), re.DOTALL
    )
    assert len(example.splitlines()) <= 15
    for name in tob.OBSERVERS.keys() - {"true-mean", "leaky", "network"}:
        monkeypatch.delitem(tob.OBSERVERS, name)
    monkeypatch.setitem(tob.OBSERVERS, "winsorized", None)  # so that it is removed afterwards
    for name in tob.STUDIES.keys() - {"wyart", "sengupta2024"}:
        monkeypatch.delitem(tob.STUDIES, name)
    monkeypatch.chdir(data)
    exec(example, {})
    table = pd.read_csv(data / "board" / "leaderboard.csv").set_index("observer")
    assert table.bits["winsorized"].notna().all() and len(table.bits["winsorized"]) == 2
    assert "network" not in table.index


def test_an_unknown_study_or_an_idle_change_is_refused_before_any_download():
    with pytest.raises(tob.InputError, match="Did you mean 'wyart'"):
        tob.leaderboard("wyard")
    with pytest.raises(tob.InputError, match=r"network\.layer has no effect"):
        tob.leaderboard(observers=["leaky"], changes={"network.layer": 2})


def test_a_cluster_gives_the_same_leaderboard(data, cluster):
    address, client = cluster
    with tob.use_scheduler(address):
        spread = tob.leaderboard(["wyart", "sengupta2024"], OBSERVERS)
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 6
    local = tob.leaderboard(["wyart", "sengupta2024"], OBSERVERS, jobs=1)
    for table in "leaderboard", "effects":
        pd.testing.assert_frame_equal(spread[table], local[table])
