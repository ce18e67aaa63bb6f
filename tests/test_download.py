"""Getting a study's data, from a server that the test starts on loopback."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

import texture_observer as tob
from texture_observer.design import preset_names
from texture_observer.studies import STUDIES, study_table
from texture_observer.studies.base import Source
from texture_observer.studies.talluri2018 import Talluri2018


def simulated_source():
    """In the authors' layout, with a name that must get no further."""
    rng, n = np.random.default_rng(0), 240
    x1, x2 = rng.choice([-20, -10, 0, 10, 20], (2, n))
    condition = np.arange(n) % 2
    table = {"x1": x1, "x2": x2, "condition": condition, "binchoice": condition}
    table |= {
        "estim": (x1 + x2) / 4 + rng.normal(0, 8, n),
        "subj": np.repeat(["SECRET-A", "SECRET-B"], n // 2),
    }
    return pd.DataFrame(table).to_csv(index=False).encode()


SOURCE = simulated_source()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response({"/missing": 404, "/limited": 403}.get(self.path, 200))
        self.send_header("Content-Length", str(len(SOURCE)))
        self.end_headers()
        self.wfile.write({"/cut": SOURCE[:100], "/changed": SOURCE[::-1]}.get(self.path, SOURCE))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.requests = 0
        threading.Thread(target=own.serve_forever, daemon=True).start()
        yield own
        own.shutdown()


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    """Makes the study's one file come from a path on the server, or from a port."""
    monkeypatch.setenv("TEXTURE_OBSERVER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def serve(path, port=server.server_port):
        source = Source(f"http://127.0.0.1:{port}/{path}", hashlib.sha256(SOURCE).hexdigest())
        monkeypatch.setattr(Talluri2018, "sources", [source])
        return STUDIES["talluri2018"]

    return serve


def files_in(folder):
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def test_a_study_is_downloaded_once_and_only_its_nameless_table_is_kept(served, server, tmp_path):
    served("whole")
    result = tob.compare("talluri2018", observers=["true-mean"], jobs=1)
    assert files_in(tmp_path) == ["data/talluri2018.csv"]
    assert "SECRET" not in (tmp_path / "data" / "talluri2018.csv").read_text()
    assert result["fits"].trials.tolist() == [120, 120]
    assert any("BharathTalluri/postchoicebias" in note and "MIT" in note for note in result.notes)
    tob.compare("talluri2018", observers=["true-mean"], by="condition", jobs=1)
    assert server.requests == 1


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("changed", "checksum is wrong"),
        ("cut", "connection was cut"),
        ("missing", "404"),
        ("limited", "in an hour"),
    ],
)
def test_a_failed_download_says_where_the_file_goes_and_leaves_nothing(
    path, reason, served, tmp_path
):
    with pytest.raises(
        tob.InputError, match=rf"{reason}.*put that file in .*data.talluri2018 by hand"
    ) as error:
        study_table(served(path))
    assert files_in(tmp_path) == [] and "\n" not in str(error.value)


def test_without_a_network_a_file_can_be_put_in_place_by_hand(served, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        study = served("whole", unanswered.getsockname()[1])
        with pytest.raises(tob.InputError, match="no connection"):
            study_table(study)
        assert files_in(tmp_path) == []
        (folder := tmp_path / "data" / "talluri2018" / "Data").mkdir(parents=True)
        (folder / "any name.csv").write_bytes(SOURCE)
        assert len(pd.read_csv(study_table(study))) == 240


def test_a_design_without_published_data_needs_files():
    with pytest.raises(tob.InputError, match=r"cain2018 has no published data.*wyart"):
        tob.compare("cain2018")


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_every_study_has_a_preset_and_pinned_files(study):
    assert study.name in preset_names() and len(study.commit) == 40
    for url, sha256 in study.sources:
        assert (study.commit in url or "/git/blobs/" in url) and len(sha256) == 64


def people_in(table):
    return {
        tuple(own.iloc[:, 1:].itertuples(index=False)) for _, own in table.groupby("participant")
    }


def test_converters_give_the_trials_of_separate_conversions(shared):
    human = shared / "human"
    ours = STUDIES["ni2025"].convert([human / "source-files" / "ni2025_data.mat"])
    theirs = pd.read_csv(human / "ni2025_orientation.csv")
    pd.testing.assert_frame_equal(ours.reset_index(drop=True), theirs, check_dtype=False)

    ours = STUDIES["killebrew"].convert(sorted((human / "source-files").glob("*Ens*.mat")))
    theirs = pd.read_csv(human / "killebrew_size.csv")  # which numbers its people at random
    assert len(people_in(ours)) == 2 and people_in(ours) < people_in(theirs)

    ours = STUDIES["sengupta2024"].convert(sorted((human / "sengupta2024").glob("*.csv")))
    level, ratio = np.log2(ours.first_mean / 50), np.log2(ours.first_n / 13)
    fit = tob.fit_psychometric(level, ours.choice == "first", ratio, lapse=0)
    assert fit.shift.value == pytest.approx(0.459, abs=5e-4)


def test_a_report_counts_what_the_conversion_left_out(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTURE_OBSERVER_DATA", str(tmp_path))
    plan = tob.power("talluri2018", "leaky", people=[2], trials=[60], runs=1, jobs=1)
    plan["simulated"].to_csv(tmp_path / "talluri2018.csv", index=False)
    notes = tob.compare("talluri2018", observers="true-mean", jobs=1).notes
    assert any("1192 on which the person didn't do as told" in note for note in notes)
