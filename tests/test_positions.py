import numpy as np
import pandas as pd
import pytest
from conftest import save
from designs import design_of

import texture_observer as tob

DESIGN = design_of("ensemble", "shape")
TRIALS = tob.make_trials(DESIGN)


def laboratory_table():
    """Without `draw` or anything else that marks it as ours."""
    arrays = {"item": TRIALS.values, "x": TRIALS.x, "y": TRIALS.y, "color": 0.25 + TRIALS.extra / 2}
    columns = {f"{k}_{i + 1}": own for k, a in arrays.items() for i, own in enumerate(a[:, 0].T)}
    return pd.DataFrame(columns).assign(response=(TRIALS.level > 0) ^ (TRIALS.ids % 7 == 0))


def read(table, tmp_path, *changes):
    mapping = tob.load_mapping(None, changes)
    return tob.read_responses(save(table, tmp_path / "a.csv"), mapping, design=DESIGN).trials


def test_a_files_positions_and_colors_give_the_very_displays(tmp_path):
    trials, renderer = read(laboratory_table(), tmp_path), tob.Renderer(DESIGN)
    for i in 0, 50, 95:
        np.testing.assert_array_equal(renderer.trial(trials, i), renderer.trial(TRIALS, i))


def test_positions_from_the_center_are_refused_until_that_is_said(tmp_path):
    table = laboratory_table()
    for i in range(1, 7):
        table[f"x_{i}"], table[f"y_{i}"] = table[f"x_{i}"] - 64, 64 - table[f"y_{i}"]
    with pytest.raises(tob.InputError, match=r"a\.csv, line 2: .*off the display.*origin=center"):
        read(table, tmp_path)
    trials = read(table, tmp_path, "origin=center")
    np.testing.assert_allclose([trials.x, trials.y], [TRIALS.x, TRIALS.y])


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("y_3", 129, "line 7: .*off the display"),
        ("x_2", np.nan, "line 7.*for each item"),
        ("color_2", 200, "line 7.*color that the design's items can't have"),
        ("item_2", 1.5, "line 7: an item is 1.5, outside"),
    ],
)
def test_a_trial_that_cannot_have_been_shown_is_named(column, value, message, tmp_path):
    table = laboratory_table()
    table.loc[5, column] = value
    with pytest.raises(tob.InputError, match=message):
        read(table, tmp_path)


def test_positions_in_other_units_are_refused(tmp_path):
    table = laboratory_table()
    table[table.filter(regex="^[xy]_").columns] /= 40
    with pytest.raises(tob.InputError, match="on top of each other"):
        read(table, tmp_path)


def test_two_sides_take_lists_of_positions_but_not_a_patchs_own(tmp_path):
    design = design_of("comparison", "size")
    table = pd.read_csv(tob.write_stimuli(design, tmp_path / "stimuli"))
    table = table.filter(regex="_(items|x|y)$").assign(
        choice=np.where(table.trial % 3, "left", "right")
    )
    trials = tob.read_responses(save(table, tmp_path / "a.csv"), design=design).trials
    np.testing.assert_allclose(trials.x, tob.make_trials(design).x)
    table = table.assign(left_x=-300, right_x=300, left_y=0, right_y=0)
    assert tob.read_responses(save(table, tmp_path / "a.csv"), design=design).trials.x is None
