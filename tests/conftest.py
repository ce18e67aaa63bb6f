import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client
from hypothesis import settings
from scipy.stats import norm

import texture_observer as tob

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
RESPONSES = DATA / "cases" / "responses"
IMAGES = DATA / "cases" / "images"
SMALL = {
    "draws": 2,
    "shuffles": 1,
    "levels": [-1, -0.5, -0.25, 0, 0.25, 0.5, 1],
    "pooling.size": 64,
}
"""Changes that make cain2018 quick."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["TEXTURE_OBSERVER_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TEXTURE_OBSERVER_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "human").is_dir():
        pytest.skip("the laboratories' data and the faces are not part of the project")
    return folder


@pytest.fixture(scope="session")
def small():
    return tob.load_design("cain2018", SMALL)


@pytest.fixture(scope="session")
def small_stimuli(small, tmp_path_factory):
    return tob.write_stimuli(small, tmp_path_factory.mktemp("stimuli")).parent


def simulated_people(people=6, trials=400, shift=0.3, preference=0.0, lapse=0.0, seed=0):
    """A table in the standard columns, from the psychometric model with a threshold of 0.25."""
    rng, n = np.random.default_rng(seed), people * trials
    counts, level = rng.choice([6, 12], (2, n)), rng.integers(-4, 5, n) / 4
    z = (level + shift * np.log2(counts[0] / counts[1]) + preference) / 0.25
    left = rng.random(n) < lapse / 2 + (1 - lapse) * norm.cdf(z)
    return pd.DataFrame(
        {
            "participant": np.repeat([f"p{i + 1}" for i in range(people)], trials),
            "left_n": counts[0],
            "left_mean": 120 * 2 ** np.minimum(level, 0),
            "right_n": counts[1],
            "right_mean": 120 * 2 ** -np.maximum(level, 0),
            "choice": np.where(left, "left", "right"),
        }
    )


def save(table, path):
    table.to_csv(path, index=False)
    return path


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [
        "worker",
        address,
        "--nthreads",
        "1",
        "--no-nanny",
        "--local-directory",
        str(tmp_path),
    ]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *local], stderr=subprocess.DEVNULL
        )
        for command in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield address, client
    finally:
        for process in processes:
            process.kill()
            process.wait()
