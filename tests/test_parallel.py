import os
import signal
import threading
import time

import pandas as pd
import pytest
from conftest import save, simulated_people

import texture_observer as tob


@pytest.fixture
def experiments(small, tmp_path):
    people = save(simulated_people(16, 100), tmp_path / "people.csv")
    return {
        "power": lambda jobs: tob.power(
            small, ["total-area"], people=[4, 6], trials=[60], runs=200, jobs=jobs
        ),
        "sweep": lambda jobs: tob.sweep(
            small, {"seed": [1, 2, 3]}, ["subsample", "texture-cov"], jobs=jobs
        ),
        "compare": lambda jobs: tob.compare(
            small, people, ["total-area", "largest-items"], jobs=jobs
        ),
    }


def assert_same_tables(a, b):
    assert list(a.tables) == list(b.tables)
    for name in a.tables:
        pd.testing.assert_frame_equal(a[name], b[name], check_exact=True)


@pytest.mark.parametrize("name", ["power", "sweep", "compare"])
def test_the_job_count_changes_no_table(experiments, name):
    assert_same_tables(experiments[name](1), experiments[name](2))


def test_a_cluster_gives_the_local_results_also_when_a_worker_is_killed(cluster, experiments):
    address, client = cluster
    for name in "sweep", "compare":
        with tob.use_scheduler(address):
            result = experiments[name](None)
        assert_same_tables(result, experiments[name](1))
    pids, killed = client.run(os.getpid), []

    def kill_a_busy_worker():
        deadline = time.monotonic() + 120
        while not killed and time.monotonic() < deadline:
            time.sleep(0.02)
            if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                os.kill(pids[busy[0]], signal.SIGKILL)
                killed.append(busy[0])

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    with tob.use_scheduler(address):
        result = experiments["power"](None)
    killer.join()
    assert killed and len(client.nthreads()) == 1
    assert_same_tables(result, experiments["power"](1))
