import csv

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from conftest import RESPONSES, save, simulated_people
from hypothesis import given
from hypothesis import strategies as st

import texture_observer as tob
from texture_observer.files import literal

CLEAN = pd.read_csv(RESPONSES / "clean.csv")
PSYCHOPY = [
    "left_items=sizesL",
    "right_items=sizesR",
    "choice=key_resp.keys",
    "keys.left=f",
    "keys.right=j",
    "drop.practice.thisN=*",
]


def assert_is_clean(responses):
    np.testing.assert_array_equal(responses.choices, CLEAN.choice == "left")
    columns = ["left_n", "left_mean", "right_n", "right_mean"]
    np.testing.assert_allclose(responses.trials.table[columns], CLEAN[columns], atol=0.05)


@pytest.mark.parametrize(
    ("name", "changes"), [("clean", None), ("spreadsheet", None), ("psychopy", PSYCHOPY)]
)
def test_the_same_trials_give_the_same_numbers(name, changes):
    result = tob.psychometric(
        RESPONSES / f"{name}.csv", changes and tob.load_mapping(None, changes), lapse=0
    )
    (row,) = result["shifts"].itertuples()
    assert (row.source, row.trials) == ("p1", 168)
    assert (row.shift, row.preference) == pytest.approx((0.365, 0.162), abs=5e-4)


def test_every_row_left_out_is_counted_by_reason():
    left_out = tob.read_responses(
        RESPONSES / "psychopy.csv", tob.load_mapping(None, PSYCHOPY)
    ).left_out
    assert dict(zip(left_out.reason, left_out.rows, strict=True)) == {
        "not a trial": 2,
        "practice.thisN is filled in": 4,
        "no response": 4,
    }


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("psychopy", r"sizesL, sizesR(.|\n)*--map"),
        ("one-key", "no PSE: always chose left"),
        ("reversed-keys", "swapped"),
    ],
)
def test_files_that_cannot_be_analyzed_say_why(name, message):
    with pytest.raises(tob.InputError, match=message):
        tob.psychometric(RESPONSES / f"{name}.csv")


def test_a_step_lies_between_two_levels():
    (row,) = tob.psychometric(RESPONSES / "step.csv")["shifts"].itertuples()
    assert (row.bracket_low, row.bracket_high) == pytest.approx((0.25, 0.5), abs=0.002)
    assert row.method == "midpoint" and np.isnan([row.low, row.high, row.threshold]).all()


def test_unusable_people_are_named_and_leave_the_group_as_it_was(tmp_path):
    people = save(simulated_people(3), tmp_path / "people.csv")
    for name in "one-key", "reversed-keys":
        save(
            pd.read_csv(RESPONSES / f"{name}.csv").drop(columns="participant"),
            tmp_path / f"{name}.csv",
        )
    result = tob.psychometric(tmp_path)
    assert [note.split()[0] for note in result.notes if "left out" in note] == [
        "one-key",
        "reversed-keys",
    ]
    pd.testing.assert_series_equal(
        result["shifts"].iloc[0], tob.psychometric(people)["shifts"].iloc[0]
    )


@given(
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(
        ["", "Größe, März\n", "a; b\n\n", "Exported 2024-01-02 by the lab in room 12 b\n"]
    ),
    case=st.sampled_from([str.upper, str.title, str]),
    order=st.permutations(list(CLEAN)),
)
def test_a_file_reads_alike_however_it_was_saved(
    tmp_path_factory, separator, decimal, encoding, newline, title, case, order
):
    text = title + case(CLEAN[order].to_csv(sep=separator, decimal=decimal, index=False)) + "\n"
    path = tmp_path_factory.mktemp("saved") / "file.csv"
    path.write_text(text, encoding, newline=newline)
    assert_is_clean(tob.read_responses(path))


@given(st.integers(0, 1200), st.binary(max_size=6), st.integers(0, 6))
def test_a_damaged_file_gives_valid_trials_or_a_clear_error(tmp_path_factory, at, junk, cut):
    data, path = (
        (RESPONSES / "clean.csv").read_bytes(),
        tmp_path_factory.mktemp("damaged") / "file.csv",
    )
    path.write_bytes(data[:at] + junk + data[at + cut :])
    try:
        responses = tob.read_responses(path)
    except tob.InputError as error:
        assert "file.csv" in str(error)
    else:
        assert np.isfinite(responses.trials.level).all()
        assert len(responses.choices) + responses.left_out.rows.sum() >= 167


def test_xlsx_with_a_title(tmp_path):
    CLEAN.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1, index=False)
    assert_is_clean(tob.read_responses(tmp_path / "a.xlsx"))


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("left_mean", "big", r"line 7, column 'left_mean': 'big' is not a number"),
        ("left_mean", "1,250", "thousands separator"),
        ("left_mean", "0", "above 0"),
        ("left_n", "6.5", "whole number"),
        ("choice", "space", "line 7.*keys.left"),
        ("participant", "", "line 7.*is empty"),
    ],
)
def test_a_bad_cell_is_located(tmp_path, column, cell, message):
    table = CLEAN.astype(str)
    table.loc[5, column] = cell
    with pytest.raises(tob.InputError, match=message):
        tob.read_responses(save(table, tmp_path / "a.csv"))


def test_a_file_without_a_mapped_column_is_an_error_and_alternatives_are_not(tmp_path):
    save(CLEAN.rename(columns={"choice": "key"}), tmp_path / "a.csv")
    save(
        simulated_people(1, 168).rename(columns={"choice": "Taste"}).assign(participant="p2"),
        tmp_path / "b.csv",
    )
    with pytest.raises(tob.InputError, match=r"b\.csv: no column 'key'"):
        tob.read_responses(tmp_path, tob.load_mapping(None, ["choice=key"]))
    assert (
        len(tob.read_responses(tmp_path, tob.load_mapping(None, ["choice=key,Taste"])).choices)
        == 336
    )


def test_trial_ids_are_joined_to_the_displays(small, small_stimuli, tmp_path):
    path = save(
        pd.DataFrame({"trial": [9, 2, 9], "choice": ["left", "right", "right"]}), tmp_path / "a.csv"
    )
    with pytest.raises(tob.InputError, match="--trials"):
        tob.read_responses(path)
    joined, shown = (
        tob.read_responses(path, trials=small_stimuli / "trials.csv").trials,
        tob.make_trials(small)[[8, 1, 8]],
    )
    np.testing.assert_allclose(joined.values, shown.values, atol=1e-6)
    np.testing.assert_array_equal(joined.x, shown.x)
    path.write_text("trial,choice\n999,left\n")
    with pytest.raises(tob.InputError, match="'999' is not a trial"):
        tob.read_responses(path, trials=small_stimuli / "trials.csv")


@pytest.mark.parametrize(
    ("path", "preset", "people", "shift"),
    [("killebrew_size.csv", None, 47, 0.240), ("sengupta2024", "sengupta2024", 24, 0.459)],
)
def test_the_pooled_shifts_of_two_laboratories(shared, path, preset, people, shift):
    result = tob.psychometric(
        shared / "human" / path, preset and tob.load_mapping(preset), lapse=0, jobs=1
    )
    assert len(result["shifts"]) == people + 1 and not any(
        "left out" in note for note in result.notes
    )
    assert result["shifts"]["shift"][0] == pytest.approx(shift, abs=5e-4)


def test_a_spreadsheets_error_cell_is_located(tmp_path):
    CLEAN.astype(str).assign(left_mean="#DIV/0!").to_excel(tmp_path / "a.xlsx", index=False)
    with pytest.raises(tob.InputError, match="line 2, column 'left_mean'"):
        tob.read_responses(tmp_path / "a.xlsx")


def test_item_columns_take_minus_signs_and_smaller_ensembles_but_no_gaps(tmp_path):
    text = "item_1,item_2,item_3,response\n" + "−1.0,2,3,1\n4,−5.0,,0\n,2,3,1\n" * 4
    (tmp_path / "a.csv").write_text(text, "utf-8")
    responses = tob.read_responses(tmp_path / "a.csv")
    np.testing.assert_array_equal(responses.trials.values[:2, 0], [[-1, 2, 3], [4, -5, np.nan]])
    assert responses.left_out[["reason", "rows"]].to_numpy().tolist() == [
        ["stimulus values missing", 4]
    ]


def test_one_person_with_many_trials_is_not_the_group():
    table = pd.read_csv(RESPONSES / "unbalanced.csv")
    ratios = np.log2([table.left_mean / table.right_mean, table.left_n / table.right_n]).T
    weights = 1 / table.groupby("participant").choice.transform("size")
    probit = sm.families.Binomial(sm.families.links.Probit())
    model = sm.GLM(table.choice == "left", sm.add_constant(ratios), probit, var_weights=weights)
    _, b1, b2 = model.fit().params
    group = tob.psychometric(RESPONSES / "unbalanced.csv", lapse=0)["shifts"].iloc[0]
    assert group["shift"] == pytest.approx(b2 / b1, abs=1e-3)
    assert group["shift"] == pytest.approx(0.14, abs=0.03)


def test_a_column_of_conditions_never_pools_opposite_set_sizes():
    mapping = tob.load_mapping(None, ["condition=condition"])
    curves = tob.psychometric(RESPONSES / "three-conditions.csv", mapping, lapse=0)["curves"]
    group = curves[curves.source == "group"].set_index("type")
    assert len(group) == 6 and group.threshold.between(0.18, 0.32).all()
    assert group.pse["long, 4&8"] > 0.3 > -0.3 > group.pse["long, 8&4"]


KEYS = ["choice=key", "keys.left=f", "keys.right=j"]
MATLAB = ["header=left_n,left_mean,right_n,right_mean,choice", "keys.left=1", "keys.right=2"]


def read(path, *changes, **options):
    return tob.read_responses(path, tob.load_mapping(None, changes), **options)


@pytest.mark.parametrize(
    ("name", "changes", "trials", "shift"),
    [
        ("drop-decimal.csv", ["drop.contrast=0.50"], 168, 0.272),
        ("drop-decimal.csv", ["keep.Contrast=1"], 168, 0.272),
        ("drop-twice.csv", ["drop.block=practice", "drop.Block=catch"], 168, 0.272),
        ("minus-key.csv", ["choice=key", "keys.left=-", "keys.right=+"], 56, 0.227),
        ("exponent-keys.txt", MATLAB, 56, 0.227),
        ("jspsych.json", KEYS, 56, 0.227),
        ("backslash-quote.csv", KEYS, 56, 0.227),
        ("cut-short.csv", KEYS, 56, 0.227),
        ("gbk.csv", KEYS, 56, 0.227),
    ],
)
def test_awkward_files_give_their_stated_shift(name, changes, trials, shift):
    (row,) = tob.psychometric(read(RESPONSES / name, *changes), lapse=0)["shifts"].itertuples()
    assert (row.trials, row.shift) == (trials, pytest.approx(shift, abs=5e-4))


def test_a_stray_quote_is_refused_with_its_line_and_cause():
    with pytest.raises(tob.InputError, match="line 2: a quotation mark inside a cell"):
        read(RESPONSES / "bare-quote.csv", *KEYS)


def test_one_column_of_three_decimals_takes_the_files_decimal_comma(tmp_path):
    table = CLEAN.assign(left_mean=CLEAN.left_mean.map("{:.3f}".format).str.replace(".", ","))
    table.to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    assert_is_clean(read(tmp_path / "a.csv"))


def test_a_last_line_that_is_cut_in_a_number_is_not_read_as_one(tmp_path):
    text = CLEAN[["choice", "left_n", "right_n", "left_mean", "right_mean", "participant"]].to_csv(
        index=False
    )
    (tmp_path / "a.csv").write_text(text[: text.rindex(",") - 2])
    responses = read(tmp_path / "a.csv")
    assert len(responses.choices) == 167
    assert list(responses.left_out.reason) == ["the last line, 169, is cut short"]


def test_two_stray_quotes_do_not_swallow_the_rows_between_them(tmp_path):
    lines = CLEAN.assign(note="").to_csv(index=False).splitlines()
    lines[5], lines[30] = lines[5] + '"dim', lines[30] + 'screen is 24"'
    (tmp_path / "a.csv").write_text("\n".join(lines))
    with pytest.raises(tob.InputError, match=r"line 6: a stray .* 25 row"):
        read(tmp_path / "a.csv")


def test_huge_cells_and_cells_of_several_lines_are_read(tmp_path):
    notes = np.resize(
        ["data:image/png;base64," + "A" * 200_000, "one,\ntwo", *[""] * 50], 168
    ).astype(object)
    assert_is_clean(read(save(CLEAN.assign(note=notes), tmp_path / "a.csv")))


def test_a_stray_cell_in_a_workbooks_last_row_is_no_trial():
    responses = read(RESPONSES / "stray-cell.xlsx")
    rows = pd.read_excel(RESPONSES / "stray-cell.xlsx", nrows=1000).choice.count()
    assert len(responses.choices) == rows > 50 and responses.left_out.rows.sum() == 0


@pytest.mark.parametrize("key", [" ", ",", "-", "none", "NA", "'", "["])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_mapped_key_is_never_no_response(tmp_path, key, quoting):
    table = CLEAN.assign(choice=CLEAN.choice.map({"left": key, "right": "j"}))
    table.to_csv(tmp_path / "a.csv", index=False, quoting=quoting)
    assert_is_clean(read(tmp_path / "a.csv", f"keys.left={key}", "keys.right=j"))


@given(st.sampled_from(["0.5", "0.50", ".5", "0,5", "5e-1", "5.0000000E-01", "+0.5", "0.50000001"]))
def test_numbers_match_as_numbers(spelling):
    assert literal(spelling) == literal(0.5) != literal(5)


def test_a_filter_that_matches_nothing_is_named_and_none_is_not_empty(tmp_path):
    path = save(CLEAN.assign(cue=np.resize(["none", "", "left"], 168)), tmp_path / "a.csv")
    result = tob.psychometric(read(path, "drop.cue=None", "drop.cue=lefft"))
    assert result["shifts"].trials[0] == 112
    assert "Nothing matches drop.cue=lefft. Check the spelling." in result.notes


def test_changes_replace_a_files_keys_and_add_to_its_drops(tmp_path):
    (tmp_path / "m.toml").write_text('keys = {left = "f", right = "j"}\ndrop = {block = 0}')
    changes = ["keys.left=j", "keys.left=k", "keys.right=f", "drop.block=9"]
    mapping = tob.load_mapping(tmp_path / "m.toml", changes)
    assert mapping.keys == {"left": ["j", "k"], "right": ["f"]} and mapping.drop == {
        "block": ["0", "9"]
    }


def test_changes_add_to_the_designs_mapping(shared):
    design = tob.load_design("sengupta2024")
    responses = read(shared / "human" / "sengupta2024", "skip=A_*", design=design)
    assert len(responses.people()) == 23


@pytest.mark.parametrize(
    "column", ["left_n", "right_mean", "left_items", "image", "stimulus_level"]
)
def test_a_files_own_stimuli_must_agree_with_the_table_it_is_joined_to(
    small_stimuli, tmp_path, column
):
    table = small_stimuli / "trials.csv"
    shown = pd.read_csv(table)
    given = shown[["trial", column]].round(1).assign(choice=np.resize(["left", "right"], 56))
    assert len(read(save(given, tmp_path / "a.csv"), trials=table).choices) == 56
    given["trial"] = given.trial.to_numpy()[::-1]
    with pytest.raises(tob.InputError, match=f"column '{column}'.* is not what .*trials.csv has"):
        read(save(given, tmp_path / "a.csv"), trials=table)
