"""Who is analyzed, when a folder is as experiments really leave it."""

import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import DATA, save, simulated_people
from scipy.stats import norm
from test_responses import CLEAN, KEYS, MATLAB, read

import texture_observer as tob

FOLDERS = DATA / "cases" / "folders"
ANONYMOUS = CLEAN.drop(columns="participant")


def counts(responses):
    return {name: len(rows) for name, rows in responses.people().items()}


def not_read(responses, folder):
    return {
        file.removeprefix(f"{folder}/"): why for file, why in responses.account.not_read.to_numpy()
    }


def people_in(folder, *names):
    """A file without a participant column under each name, each of another simulated person."""
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(simulated_people(1, 60, seed=seed).drop(columns="participant"), folder / name)


@pytest.mark.parametrize(
    ("name", "changes", "message", "fix", "people"),
    [
        ("copied", [], r"p1 - Copy.csv.* and .*p1.csv", "skip=*Copy*", {"p1": 168, "p2": 168}),
        (
            "merged",
            [],
            r"all.csv.*p1.csv(.|\n)*all.csv.*p2.csv",
            "skip=all.csv",
            {"p1": 168, "p2": 168},
        ),
        ("partial", KEYS, r"s1_partial.csv.*: 40 trials", "skip=*partial*", {"s1": 56}),
        (
            "sessions",
            [],
            "one person or two(.|\n)*names=file",
            "names=file",
            {"p1": 336, "p2": 336},
        ),
        ("leading-zeros", [], "'001'.*'1'(.|\n)*people.1=001", "people.1=001", {"001": 336}),
        ("leading-zeros", [], "people.1=1 ", "people.1=1", {"001": 168, "1": 168}),
    ],
)
def test_an_unclear_folder_stops_and_the_fix_that_is_shown_works(
    name, changes, message, fix, people
):
    with pytest.raises(tob.InputError, match=message):
        read(FOLDERS / name, *changes)
    assert counts(read(FOLDERS / name, *changes, fix)) == people


def test_no_result_hides_a_person(small, tmp_path):
    folder = shutil.copytree(FOLDERS / "foreign-json", tmp_path / "data")
    assert not_read(read(folder), folder).keys() == {"p2/result.json"}
    tob.write_result(
        tob.power(small, ["total-area"], people=[2], trials=[60], runs=1), folder / "p1"
    )
    responses = read(folder)
    assert counts(responses) == {"p1": 168, "p2": 168}
    assert not_read(responses, folder)["p1/simulated.csv"] == "written by this program"


def test_dropouts_are_named_as_holding_no_trials():
    result = tob.psychometric(read(FOLDERS / "dropouts", *KEYS))
    assert list(result["shifts"].trials) == [56] and "s2.csv and s3.csv" in result.notes[0]
    assert result["not_read"].reason.str.startswith("holds no trials").tolist() == [True, True]


def test_every_file_is_read_or_listed(tmp_path):
    folder = shutil.copytree(FOLDERS / "matlab-txt", tmp_path / "data")
    (tmp_path / "elsewhere").mkdir()
    lines = (folder / "s1.txt").read_text().splitlines()
    (tmp_path / "elsewhere" / "s2.txt").write_text(
        "\n".join(line[:-1] + "12"[i % 2] for i, line in enumerate(lines))
    )
    for name, target in {
        "linked": tmp_path / "elsewhere",
        "loop": folder,
        "gone": "nowhere",
    }.items():
        (folder / name).symlink_to(target)
    others = {
        "README.txt": 'Notes, with a "quote, and, many, commas, in, them.',
        "s1.mat": "",
        ".DS_Store": "",
    }
    for name, text in others.items():
        (folder / name).write_text(text)
    responses = read(folder, *MATLAB)
    assert counts(responses) == {"s2": 56, "s1": 56}
    assert not_read(responses, folder).keys() == {*others, "loop", "gone"}


def test_summaries_and_conditions_files_are_listed_but_another_spelling_of_a_column_stops(tmp_path):
    people_in(tmp_path, "p1.csv")
    stimuli = CLEAN.drop(columns=["choice", "participant"])
    save(stimuli.assign(p_left=np.linspace(0, 1, 168)), tmp_path / "by_condition.csv")
    save(stimuli.assign(corrAns=CLEAN.choice), tmp_path / "conditions.csv")
    save(pd.DataFrame({"participant": ["p1"], "accuracy": [0.8]}), tmp_path / "summary.csv")
    assert counts(read(tmp_path)) == {"p1": 60} and len(not_read(read(tmp_path), tmp_path)) == 3
    for renamed in {"choice": "answer"}, {"left_mean": "size_l"}:
        save(ANONYMOUS.rename(columns=renamed), tmp_path / "p2.csv")
        with pytest.raises(tob.InputError, match=r"p2.csv(.|\n)*skip=p2.csv"):
            read(tmp_path)


COPIES = {
    "other columns": lambda table: table[table.columns[::-1]],
    "sorted": lambda table: table.sort_values(list(table)),
    "rounded": lambda table: table.round(1),
    "the start": lambda table: table[:25],
    "the end": lambda table: table[-90:],
    "a row deleted": lambda table: table.drop(index=70),
    "merged": lambda table: pd.concat([simulated_people(1, 50).drop(columns="participant"), table]),
}


@pytest.mark.parametrize("form", COPIES)
def test_a_repeat_is_found_by_its_trials(tmp_path, form):
    save(ANONYMOUS, tmp_path / "anna.csv")
    COPIES[form](ANONYMOUS).to_csv(tmp_path / "ben.tsv", sep="\t", index=False)
    with pytest.raises(tob.InputError, match=r"twice:\n.*(anna.*ben|ben.*anna)"):
        read(tmp_path)
    assert any(
        "same answers" in note for note in tob.psychometric(read(tmp_path, "repeats=keep")).notes
    )


def test_a_person_who_is_twice_in_one_file_is_found(tmp_path):
    with pytest.raises(tob.InputError, match="itself: 168 trials"):
        read(save(pd.concat([CLEAN, CLEAN]), tmp_path / "a.csv"))


@pytest.mark.parametrize("threshold", [0.05, 0.25])
@pytest.mark.parametrize("trials", [20, 56, 168])
@pytest.mark.parametrize("shuffled", [False, True])
def test_people_who_saw_the_same_displays_are_no_repeats(tmp_path, threshold, trials, shuffled):
    rng, people = np.random.default_rng(trials), []
    for name in range(40):
        shown = CLEAN[:trials].sample(frac=1, random_state=rng) if shuffled else CLEAN[:trials]
        left = rng.random(trials) < norm.cdf(
            np.log2(shown.left_mean / shown.right_mean) / threshold
        )
        people.append(shown.assign(participant=f"p{name}", choice=np.where(left, "left", "right")))
    assert len(read(save(pd.concat(people), tmp_path / "a.csv")).people()) == 40


def test_response_times_tell_two_faultless_people_from_a_copy(tmp_path):
    perfect = ANONYMOUS.assign(choice=np.where(CLEAN.left_mean > CLEAN.right_mean, "left", "right"))
    times = np.random.default_rng(0).lognormal(-0.5, 0.3, (2, 168))
    for name, own in zip("ab", times, strict=True):
        save(perfect.assign(**{"key_resp.rt": own}), tmp_path / f"{name}.csv")
    assert not read(tmp_path).account.alike
    save(perfect.assign(RT=(1000 * times[0]).round())[:6], tmp_path / "c.csv")
    with pytest.raises(tob.InputError, match=r"c.csv.*a.csv.*: 6 trials"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("names", "rule", "people"),
    [
        (["day1/anna.csv", "day2/anna.csv"], "file", {"anna": 120}),
        (["a/run1.csv", "a/run2.csv", "b/run1.csv"], "folder", {"a": 120, "b": 60}),
        (["old/p1.csv", "young/p1.csv"], "path", {"old/p1": 60, "young/p1": 60}),
        (["p1_session1.csv", "p1_session2.csv"], r"^(p\d+)", {"p1": 120}),
        (
            ["p1_x_2026-03-01_10h15.02.1.csv", "p1_x_2026-03-02_09h00.00.5.csv"],
            r"^(p\d+)",
            {"p1": 120},
        ),
    ],
)
def test_files_that_may_be_one_persons_need_a_rule_for_names(tmp_path, names, rule, people):
    people_in(tmp_path, *names)
    with pytest.raises(tob.InputError, match="one person or two"):
        read(tmp_path)
    assert counts(read(tmp_path, f"names={rule}")) == people


def test_several_people_under_another_column_name_are_not_pooled(tmp_path):
    path = save(
        simulated_people(3, 50).rename(columns={"participant": "subject_nr"}), tmp_path / "a.csv"
    )
    with pytest.raises(tob.InputError, match="participant=subject_nr"):
        read(path)
    assert len(read(path, "participant=subject_nr").people()) == 3


def test_files_and_spellings_that_are_merged_are_counted(tmp_path):
    for seed, name in enumerate(["p1", "P1"]):
        save(simulated_people(1, 60, seed=seed).assign(participant=name), tmp_path / f"{seed}.csv")
    notes = tob.psychometric(tmp_path).notes
    assert "p1 and P1 are taken to be one person." in notes and "p1 (2)" in "".join(notes)


def test_a_copy_with_a_few_other_answers_is_named(tmp_path):
    save(ANONYMOUS, tmp_path / "anna.csv")
    edited = ANONYMOUS.copy()
    edited.loc[:1, "choice"] = edited.choice.map({"left": "right", "right": "left"})
    save(edited, tmp_path / "ben.csv")
    assert "edited copies" in tob.psychometric(tmp_path).notes[0]


def test_the_edited_copy_in_senguptas_second_experiment_is_named(shared):
    responses = read(shared / "human" / "sengupta2024-2.csv")
    assert len(responses.people()) == 49
    assert {"2", "16"} in [
        {own.record.participant, own.other.participant} for own in responses.account.alike
    ]


def test_a_download_that_is_there_twice_is_a_repeat_and_not_a_question_of_names(tmp_path):
    save(ANONYMOUS, tmp_path / "p1.csv")
    ANONYMOUS.to_json(tmp_path / "p1 (1).json", orient="records")
    with pytest.raises(tob.InputError, match="there twice"):
        read(tmp_path)


def test_neither_a_dropout_without_a_filters_column_nor_ragged_notes_stop_a_folder(tmp_path):
    save(CLEAN.assign(block="main"), tmp_path / "p1.csv")
    save(CLEAN[:3].assign(participant="p2"), tmp_path / "p2.csv")
    (tmp_path / "notes.csv").write_text('who,what\np1,fine\np2,left, "early" too,1\n')
    assert counts(read(tmp_path, "keep.block=main")) == {"p1": 168}
    save(simulated_people(1, 40).assign(participant="p3"), tmp_path / "p3.csv")
    with pytest.raises(tob.InputError, match=r"p3.csv: no column 'block'"):
        read(tmp_path, "keep.block=main")
