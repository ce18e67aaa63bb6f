import errno
import json
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from conftest import save, simulated_people

import texture_observer as tob
from texture_observer.files import write_table
from texture_observer.report.page import Page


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
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".partial-*/images/00020.png")):
            time.sleep(0.02)
        process.send_signal(how)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0 and contents(tmp_path) == before
    assert how == signal.SIGKILL or not list(tmp_path.glob(".partial-*"))


def test_a_new_result_replaces_the_old_one_and_no_other_file(result, tmp_path):
    tob.write_result(tob.run("cain2018", ["total-area"]), tmp_path)
    (tmp_path / "mine.csv").write_text("kept")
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
