import errno
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from conftest import IMAGES, save, simulated_people

import texture_observer as tob
from texture_observer.files import write_table
from texture_observer.report import check_result_folder
from texture_observer.report.output import TABLES
from texture_observer.report.page import Page
from texture_observer.report.views import VIEWS
from texture_observer.synthesis import Synthesis


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and ".partial-" not in str(p))
    return {path: path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def result(small):
    return tob.run(small, ["total-area"])


def test_a_result_carries_what_made_it(result, tmp_path):
    tob.write_result(result, tmp_path)
    record = json.loads((tmp_path / "result.json").read_text())
    assert tob.Design.parse(record["design"], "result.json") == result.design
    assert (
        record["format"] == 1 and "torch" in record["versions"] and "shifts.csv" in record["files"]
    )


@pytest.mark.parametrize(
    "fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
def test_a_fault_while_writing_leaves_the_earlier_result_whole(
    result, small, tmp_path, monkeypatch, fault
):
    tob.write_result(result, tmp_path)
    before = contents(tmp_path)

    def fail(*_, **__):
        raise fault

    monkeypatch.setattr(Page, "write", fail)
    with pytest.raises((tob.InputError, KeyboardInterrupt)):
        tob.write_result(tob.run(small, ["true-mean"]), tmp_path)
    assert contents(tmp_path) == before and not list(tmp_path.glob(".partial-*"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_process_leaves_the_earlier_result_whole(small, tmp_path, how):
    tob.write_stimuli(small.replace({"draws": 1}), tmp_path)
    before = contents(tmp_path)
    command = [
        sys.executable,
        "-m",
        "texture_observer",
        "stimuli",
        "cain2018",
        "--set",
        "draws=60",
        "--replace",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".partial-*/new/images/00020.png")):
            time.sleep(0.02)
        process.send_signal(how)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0 and contents(tmp_path) == before
    assert how == signal.SIGKILL or not list(tmp_path.glob(".partial-*"))


def test_a_new_result_replaces_the_old_one_and_no_other_file(result, tmp_path):
    tob.write_result(tob.run("cain2018", ["total-area"]), tmp_path)
    (tmp_path / "mine.csv").write_text("kept")
    (tmp_path / "conditions.csv").write_text("kept")
    check_result_folder(tmp_path, "compare", [], replace=False)
    assert (tmp_path / "claims.csv").exists()
    tob.write_result(result, tmp_path)
    assert not (tmp_path / "claims.csv").exists() and (tmp_path / "mine.csv").read_text() == "kept"


def test_an_input_is_never_replaced(tmp_path):
    path = save(simulated_people(1), tmp_path / "shifts.csv")
    before = contents(tmp_path)
    with pytest.raises(tob.InputError, match="is an input"):
        tob.write_result(tob.psychometric(path), tmp_path)
    assert contents(tmp_path) == before


def test_participants_names_stay_text(tmp_path):
    names = ["<b>x</b>", "=1+1", "$a_b$", r"$\frac$", "[red]李"]
    table = simulated_people(5, 200)
    table["participant"] = table.participant.map(
        {f"p{i + 1}": name for i, name in enumerate(names)}
    )
    html = tob.write_result(
        tob.psychometric(save(table, tmp_path / "a.csv")), tmp_path / "out"
    ).read_text()
    assert "<b>x</b>" not in html and "&lt;b&gt;x&lt;/b&gt;" in html
    sources = pd.read_csv(tmp_path / "out" / "shifts.csv").source
    assert list(sources) == ["group", "<b>x</b>", "'=1+1", *names[2:]]


def test_negative_labels_are_written_as_they_are_and_formulas_are_not(tmp_path):
    write_table(pd.DataFrame({"a": ["-450", "-900..-450", "-1+1", "@x"]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split() == ["a", "-450", "-900..-450", "'-1+1", "'@x"]


@pytest.mark.parametrize("name", ["shifts.csv", "report.html", "result.json", "figures/curves.png"])
def test_a_users_file_is_replaced_only_when_they_say_so(result, tmp_path, name):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("{}")
    with pytest.raises(tob.InputError, match=f"{name} .*--replace"):
        check_result_folder(tmp_path, "run", [], replace=False)
    with pytest.raises(tob.InputError, match=f"{name} .*--replace"):
        tob.write_result(result, tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"{}"}
    tob.write_result(result, tmp_path, replace=True)
    assert (tmp_path / name).read_bytes() != b"{}"


def test_the_check_before_the_work_knows_every_table():
    tables = {
        own.name for view in VIEWS for own in fields(view.shows) if "DataFrame" in str(own.type)
    }
    assert len(tables) > 20 and tables <= set(" ".join(TABLES.values()).split())


def test_an_edited_table_is_the_users(result, tmp_path):
    tob.write_result(result, tmp_path)
    (tmp_path / "shifts.csv").write_text("with my notes")
    with pytest.raises(tob.InputError, match="--replace"):
        tob.write_result(result, tmp_path)


def test_another_commands_result_is_replaced_whole(result, small, tmp_path):
    tob.write_result(result, tmp_path)
    tob.write_result(tob.sweep(small, {"sd": [9]}, ["total-area"]), tmp_path)
    assert {path.stem for path in contents(tmp_path)} == {"sweep", "report", "result"}


@pytest.mark.parametrize("failing", [1, 4, 13, 20])
def test_a_move_that_fails_leaves_the_earlier_result_whole(
    result, small, tmp_path, monkeypatch, failing
):
    tob.write_result(result, tmp_path)
    before, calls, move = contents(tmp_path), [], os.replace

    def locked(*paths):
        calls.append(paths)
        if len(calls) == failing:
            raise PermissionError(errno.EACCES, "in use")
        move(*paths)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(tob.InputError, match="Close any program"):
        tob.write_result(tob.run(small, ["true-mean"]), tmp_path)
    assert contents(tmp_path) == before and not list(tmp_path.glob(".partial-*"))


@pytest.mark.parametrize("moves", [3, 15])
def test_a_kill_among_the_moves_leaves_no_mixture_and_the_next_run_recovers(
    result, tmp_path, moves
):
    tob.write_result(result, tmp_path)
    before = contents(tmp_path)
    script = f"""
import os, texture_observer as tob
result = tob.run(tob.load_design("cain2018", dict(draws=1)), ["true-mean"])
move, done = os.replace, []
os.replace = lambda *paths: os._exit(9) if len(done) == {moves} else done.append(move(*paths))
tob.write_result(result, ".")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    left = contents(tmp_path)
    assert len({data == before[path] for path, data in left.items()}) == 1
    assert not {"report.html", "result.json"} & {path.name for path in left}
    tob.write_result(result, tmp_path)
    assert contents(tmp_path).keys() == before.keys() and not list(tmp_path.glob(".partial-*"))


def test_stimuli_are_not_replaced_by_different_ones(small, tmp_path):
    design = small.replace({"draws": 1})
    tob.write_stimuli(design, tmp_path)
    tob.write_stimuli(design.replace({"features": "z-scored"}), tmp_path)
    before = contents(tmp_path)
    other = design.replace({"set_sizes": [[6, 12]]})
    with pytest.raises(tob.InputError, match=r"other stimuli.*--replace"):
        tob.write_stimuli(other, tmp_path)
    assert contents(tmp_path) == before
    tob.write_stimuli(other, tmp_path, replace=True)
    assert len(list(tmp_path.glob("images/*"))) == 7 and not (tmp_path / "displays.toml").exists()


def test_a_users_trials_csv_is_not_replaced(small, tmp_path):
    (tmp_path / "trials.csv").write_text("mine")
    with pytest.raises(tob.InputError, match=r"trials\.csv.*--replace"):
        tob.write_stimuli(small, tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "trials.csv"]


@pytest.mark.parametrize("suffix", ["csv", "npz", "mat", "png", "tif"])
def test_a_single_file_replaces_only_one_of_its_own_kind(tmp_path, suffix):
    made, write = tob.measure_files([IMAGES / "gray8.png"]), tob.write_statistics
    if suffix in ("png", "tif"):
        made, write = (
            Synthesis(np.zeros((8, 8), np.uint8), pd.DataFrame(), [], True),
            tob.write_synthesis,
        )
    path = tmp_path / f"out.{suffix}"
    path.write_bytes((IMAGES / "gray8.png").read_bytes())
    with pytest.raises(tob.InputError, match="--replace"):
        write(made, path)
    write(made, path, replace=True)
    write(made, path)
