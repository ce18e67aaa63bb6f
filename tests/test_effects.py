"""Settings that can have no effect are refused, and only those."""

import pandas as pd
import pytest

import texture_observer as tob
from texture_observer.cli.options import read_design

IDLE = [
    ("texture-lum", {"scaling": [0.3, 0.6]}, "eccentric"),
    ("texture-lum", {"pooling.rows": [2, 3]}, "grid"),
    ("texture-lum", {"luminances": [[0, 1], [0.5, 1]]}, "random"),
    ("texture-lum", {"examples": [8, 16]}, "of its own"),
    ("texture-lum", {"neighborhood": [3, 5]}, "not used by texture-lum"),
    ("texture-cov", {"orientations": [4, 6]}, "not used by texture-cov"),
    ("texture-lum", {"without": ["magMeans", "autoCorrMag"]}, "not used"),
    ("texture-lum", {"k": [1, 2]}, "not used"),
    ("total-area", {"pooling.size": [64, 128]}, "not used"),
    ("total-area", {"background": [0, 0.5]}, "not used"),
    ("total-area", {"description": ["a", "b"]}, "no number"),
]


@pytest.mark.parametrize(("observer", "vary", "reason"), IDLE)
def test_what_is_refused_would_have_given_equal_rows(small, observer, vary, reason):
    design = small.replace({"draws": 1, "sets": 2})
    with pytest.raises(tob.InputError, match=f"has no effect here: .*{reason}"):
        tob.sweep(design, vary, [observer])
    ((key, values),) = vary.items()
    one, other = (tob.run(design.replace({key: value}), [observer])["shifts"] for value in values)
    pd.testing.assert_frame_equal(one, other)


def test_a_setting_that_matters_in_some_rows_is_noted_in_the_others(small):
    vary = {"pooling.kind": ["hemifield", "grid"], "pooling.rows": [1, 2]}
    result = tob.sweep(small.replace({"draws": 1, "sets": 2}), vary, ["texture-lum"], jobs=1)
    assert list(result["sweep"].note.str.contains("rows has no effect")) == [
        True,
        True,
        False,
        False,
    ]
    assert result.notes[0].startswith("In 2 of 4 rows")


@pytest.mark.parametrize(
    ("command", "design", "change", "reason"),
    [
        ("run", "li2017", "parameters.sigma=0.1", "not used"),
        ("run", "li2017", "ratio=3", "only two ensembles"),
        ("run", "sengupta2024", "swap=false", "mirror"),
        ("compare", "li2017", "kappa=2", "fitted"),
        ("compare", "li2017", "trials=9", "in the files"),
    ],
)
def test_a_change_without_effect_is_refused(command, design, change, reason):
    with pytest.raises(tob.InputError, match=reason):
        read_design(command, design, [change], None)


def test_a_stored_design_may_hold_unused_settings(small, tmp_path):
    (tmp_path / "d.toml").write_text(
        small.replace({"scaling": 0.3, "parameters.kappa": 2}).to_toml()
    )
    design = read_design("run", str(tmp_path / "d.toml"), ["k=2"], 1, observers=["largest-items"])
    assert tob.run(design, ["largest-items"])["shifts"].accuracy[0] > 0.8
