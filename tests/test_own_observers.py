"""Observers as objects, and observers that a user's script defines."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import save, simulated_people

import texture_observer as tob

SCRIPT = """
import numpy as np
import texture_observer as tob

POWER = {power}

def raised(values):
    return np.abs(values) ** {exponent}

class Mine(tob.SummaryObserver):
    def summary(self, values):
        return np.nansum(raised(values), axis=-1)

tob.OBSERVERS["by-name"] = Mine
design = tob.load_design("cain2018", {{"draws": 1}})
result = tob.sweep(design, {{"sd": [1, 2]}}, ["by-name", Mine(design)], checkpoints="kept", jobs=2)
print(round(result["sweep"]["shift"].mean(), 2), *result["sweep"].source[:2], len(result.notes))
"""


class MedianSizeObserver(tob.SummaryObserver):
    def summary(self, values):
        return np.nanmedian(values, axis=-1)


def test_every_command_takes_objects_and_classes_as_it_takes_names(small, tmp_path):
    people = save(simulated_people(3, 100), tmp_path / "people.csv")
    commands = {
        "shifts": lambda design, given: tob.run(design, given),
        "fits": lambda design, given: tob.compare(design, people, given, jobs=2),
        "sweep": lambda design, given: tob.sweep(design, {"sd": [10, 20]}, given, jobs=2),
        "power": lambda design, given: tob.power(design, given, people=[3], trials=[60], runs=5),
    }
    objects = [tob.LargestItemsObserver(small, k=2), tob.TotalAreaObserver]
    for table, command in commands.items():
        by_name = command(small.replace({"k": 2}), ["largest-items", "total-area"])
        pd.testing.assert_frame_equal(command(small, objects)[table], by_name[table])


def test_a_subclass_has_a_name_of_its_own(small):
    class CoarseTexture(tob.TextureObserver):
        pass

    class Named(tob.TextureObserver):
        name = "mine"

    given = [CoarseTexture(small, "lum"), Named(small, "lum"), "texture-lum", MedianSizeObserver]
    shifts = tob.run(small, given)["shifts"]
    assert list(shifts.source) == ["coarse-texture", "mine", "texture-lum", "median-size"]
    assert shifts["shift"][:3].nunique() == 1


def test_namesakes_are_told_apart_by_their_arguments(small):
    given = [tob.LargestItemsObserver(small, k=k) for k in (1, 6)]
    shifts = tob.run(small, given)["shifts"]
    assert list(shifts.source) == ["largest-items (k=1)", "largest-items (k=6)"]
    assert given[0].name == "largest-items" and shifts["shift"].nunique() == 2
    with pytest.raises(tob.InputError, match="Set the `name`"):
        tob.run(small, ["total-area", tob.TotalAreaObserver(small)])


def test_an_object_follows_the_design_and_keeps_what_was_set_on_it():
    li, ni = (tob.load_design(name, {"trials": 30}) for name in ("li2017", "ni2025"))
    observer = tob.EfficientObserver(li, kappa=1).with_parameters(beta=0.9)
    observer.name = "mine"
    observer.predict(tob.make_trials(li))
    moved, trials = observer.for_design(ni), tob.make_trials(ni)
    expected = tob.EfficientObserver(ni, kappa=1, beta=0.9).predict(trials)
    assert moved.name == "mine" and (moved.predict(trials) == expected).all()
    assert tob.sweep(li, {"kappa": [0.5, 8]}, [observer], jobs=1)["sweep"].accuracy.diff()[1] > 0


def test_a_scripts_observer_runs_in_other_processes_and_resumes_until_its_code_changes(tmp_path):
    def printed(**code):
        (tmp_path / "script.py").write_text(SCRIPT.format(**code))
        command = [sys.executable, "script.py"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert printed(power=2, exponent="POWER") == ["0.5", "by-name", "mine", "0"]
    assert printed(power=2, exponent="POWER") == ["0.5", "by-name", "mine", "1"]
    assert printed(power=4, exponent="POWER") == ["0.25", "by-name", "mine", "0"]
    assert printed(power=4, exponent="(POWER + 1)") == ["0.2", "by-name", "mine", "0"]


def test_an_object_keeps_its_own_training_beside_observers_of_more_statistics(small):
    contrary = tob.training_trials(small)
    observer = tob.TextureObserver(small, "lum").fit(replace(contrary, level=-contrary.level))
    accuracy = tob.run(small, [observer, "texture-cov"])["shifts"].accuracy
    assert accuracy[0] < 0.2 and accuracy[1] > 0.8
