import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from conftest import save
from designs import FEATURES, design_of
from PIL import Image
from scipy.stats import norm

import texture_observer as tob
from texture_observer.tasks import task_of


def people_who_overestimate(design, pse, threshold, people=6):
    trials, rng = tob.make_trials(design), np.random.default_rng(0)
    shown = task_of(design).columns.write(trials).filter(regex="item|probe")
    p = norm.cdf((trials.level - pse) / threshold)
    tables = [shown.assign(participant=i, response=rng.random(len(p)) < p) for i in range(people)]
    return pd.concat(tables).round(2)


@pytest.mark.parametrize("feature", FEATURES)
def test_the_level_is_the_mean_against_the_probe(feature):
    design = design_of("probe", feature)
    trials = tob.make_trials(design)
    means = np.nanmean(trials.values[:, 0], axis=1)
    level = np.log2(means / trials.probes) if feature == "size" else means - trials.probes
    np.testing.assert_allclose(level, trials.level, atol=1e-8)
    assert set(trials.level) == set(np.round(design.probe.levels, 9)) and len(set(means)) == 96


def test_orientations_are_averaged_the_short_way_round():
    trials = tob.Trials.from_values([[170, 10, 6], [80, -80, 96]], probes=[178, 95])
    decision = (
        tob.TrueMeanObserver(design_of("probe", "orientation")).respond(trials).decision_value
    )
    np.testing.assert_allclose(decision, [4, -3])


def test_the_probe_has_an_image_of_its_own(tmp_path):
    design = design_of("probe", "size", trials=6).replace({"background": 0, "gamma": "unset"})
    table = pd.read_csv(tob.write_stimuli(design, tmp_path))
    for name, probe in zip(table.probe_image, table.probe, strict=True):
        area = np.asarray(Image.open(tmp_path / name)).sum() / 255
        assert area == pytest.approx(np.pi * probe**2 / 4, rel=0.005)
    assert table.image.nunique() == 6


def test_peoples_pse_and_threshold_are_those_of_a_probit_regression(tmp_path):
    design = design_of("probe", "size", trials=360)
    table = people_who_overestimate(design, pse=-0.1, threshold=0.2)
    result = tob.compare(design, save(table, tmp_path / "a.csv"), ["true-mean"], lapse=0, jobs=1)
    level = np.tile(tob.make_trials(design).level, 6)
    b0, b1 = sm.Probit(table.response.to_numpy(float), sm.add_constant(level)).fit(disp=0).params
    group = result["pses"].set_index("source").loc["group"]
    assert (group.pse, group.threshold) == pytest.approx((-b0 / b1, 1 / b1), abs=1e-4)
    assert group.people_pse_low < -0.1 < group.people_pse_high
    assert f"a probe {2**-group.people_pse:.2f} " in result.conclusion
    assert set(result["curves"].type) == {"4 items, SD 3", "6 items, SD 3"}


def test_a_probe_that_is_missing_or_out_of_range_is_refused(tmp_path):
    design = design_of("probe", "size")
    table = people_who_overestimate(design, 0, 0.2, people=1)
    with pytest.raises(tob.InputError, match=r"a\.csv.*--map probe=COLUMN"):
        tob.compare(design, save(table.drop(columns="probe"), tmp_path / "a.csv"))
    with pytest.raises(tob.InputError, match=r"probe.*\[probe\]"):
        tob.compare(design_of("ensemble", "size"), save(table, tmp_path / "a.csv"))
    table.loc[3, "probe"] = 400
    with pytest.raises(tob.InputError, match="line 5: the probe is 400, outside"):
        tob.compare(design, save(table, tmp_path / "a.csv"))
    with pytest.raises(tob.InputError, match=r"the probes run from .* Widen the range"):
        design.replace({"levels": [-1.5, 1]})


def test_a_trial_without_its_probe_is_counted(tmp_path):
    design = design_of("probe", "number")
    table = people_who_overestimate(design, 0, 5, people=1)
    table.loc[:2, "probe"] = np.nan
    responses = tob.read_responses(save(table, tmp_path / "a.csv"), design=design)
    assert responses.left_out[["reason", "rows"]].to_numpy().tolist() == [
        ["stimulus values missing", 3]
    ]


@pytest.mark.parametrize(
    ("feature", "sequence"), [("size", False), ("size", True), ("orientation", False)]
)
def test_an_image_observer_estimates_the_mean_and_the_probe(feature, sequence):
    design = design_of("probe", feature, sequence=sequence)
    trials = tob.make_trials(design)
    decision = tob.TextureObserver(design).respond(trials).decision_value
    slope, intercept = np.polyfit(trials.level, decision, 1)
    assert np.corrcoef(trials.level, decision)[0, 1] > 0.9
    assert slope == pytest.approx(1, abs=0.15) and abs(intercept) < 0.1 * trials.level.std()


def test_people_can_be_analyzed_without_observers(tmp_path):
    design = design_of("probe", "orientation", trials=240)
    path = save(people_who_overestimate(design, pse=-3, threshold=8), tmp_path / "a.csv")
    with pytest.raises(tob.InputError, match="--design"):
        tob.psychometric(path)
    alone, both = (
        tob.psychometric(path, design=design),
        tob.compare(design, path, ["true-mean"], jobs=1),
    )
    for name in "pses", "curves", "weights":
        pd.testing.assert_frame_equal(alone[name], both[name].query("kind != 'observer'"))
    assert "PSEs and thresholds" in tob.write_result(alone, tmp_path / "out").read_text()


def test_a_design_without_right_answers_still_has_a_report(tmp_path):
    result = tob.run(design_of("probe", "number", levels=[0]), ["equivalent-noise"])
    assert result["pses"].accuracy.isna().all() and tob.write_result(result, tmp_path).is_file()
