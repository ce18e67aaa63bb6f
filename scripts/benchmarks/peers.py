"""The headline ratios, each beside its peer in the same run."""

import os
import platform
import sys
import tempfile
import time
import warnings

import numpy as np
import plenoptic
import psignifit
import torch
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

import texture_observer as tob
from scripts.benchmarks.process import COMMAND, timed_process
from tests.oracle import monte_carlo

CORES = os.cpu_count()


def best_times(*jobs, repeats=3):
    """The least time of each job. They take turns, so that a busy moment hits all alike."""
    times = np.empty((repeats, len(jobs)))
    for repeat, i in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[i]()
        times[repeat, i] = time.perf_counter() - start
    return times.min(axis=0)


def plenoptic_time(images, batches, device="cpu"):
    """Seconds an image for the forward pass, at the best of these batch sizes."""
    model = plenoptic.models.PortillaSimoncelli(images.shape[1:], 4, 4, 9).to(device)
    tensor = torch.from_numpy(images[: 2 * max(batches), None])

    def forward(batch):
        return lambda: [model(part.to(device)).cpu() for part in tensor.split(batch)]

    with torch.no_grad():
        return best_times(*map(forward, batches)).min() / len(tensor)


def our_times(images, *options):
    jobs = (lambda o=o: tob.texture_statistics(images, **o) for o in options)
    return best_times(*jobs, repeats=5) / len(images)


def fft_share(images):
    with torch.profiler.profile() as profile:
        (total,) = best_times(lambda: tob.texture_statistics(images, jobs=1), repeats=1)
    return (
        sum(e.self_cpu_time_total for e in profile.key_averages() if "_fft_" in e.key) / 1e6 / total
    )


def statistics():
    torch.set_num_threads(1)
    for shape, batches in ((192, 256, 256), (1, 2, 4, 8, 16)), ((24, 800, 640), (1, 2, 4)):
        images = np.random.default_rng(0).random(shape, np.float32)
        full, cov, parallel = our_times(
            images, {"jobs": 1}, {"jobs": 1, "subset": "cov"}, {"jobs": CORES}
        )
        peer = plenoptic_time(images, batches)
        print(f"{shape[1]}×{shape[2]}, one thread: plenoptic {1e3 * peer:.1f} ms an image")
        print(
            f"  full {1e3 * full:.2f} ms, {peer / full:.1f}×; FFTs are {fft_share(images):.0%} of "
            "it"
        )
        print(f"  cov {1e3 * cov:.2f} ms, {peer / cov:.0f}×")
        print(f"  {CORES} cores give {full / parallel:.2f}× the throughput of one")
        if torch.cuda.is_available():
            (ours,) = our_times(images, {"device": "cuda"})
            peer = plenoptic_time(images, [*batches, len(images) // 2], "cuda")
            print(f"  {torch.cuda.get_device_name()}: {1e3 * ours:.3f} ms, {peer / ours:.1f}×")


def plenoptic_extraction():
    """Seconds for the 1632 images of Cain & Cain's experiment, on every core."""
    torch.set_num_threads(CORES)
    images = np.random.default_rng(0).random((32, 256, 256), np.float32)
    return 1632 * plenoptic_time(images, (2, 4, 8, 16))


def whole_run():
    """plenoptic runs faster after our statistics, which stop glibc from returning freed memory."""
    code = "from scripts.benchmarks.peers import *; print(plenoptic_extraction())"
    alone = float(timed_process([sys.executable, "-c", code])[2].split()[-1])
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, "run", "cain2018", "--out", folder]
        seconds, memory, _ = min(timed_process(command) for _ in range(3))
    print(f"run cain2018, as a new process: {seconds:.1f} s, {memory:.0f} MB")
    for where, peer in ("a process of its own", alone), ("this process", plenoptic_extraction()):
        print(f"  {seconds / peer:.2f} of plenoptic's {peer:.1f} s in {where}, on {CORES} threads")


def choice_probabilities():
    design = tob.load_design("li2017", {"trials": 2400, "seed": 1})
    trials, checked = tob.make_trials(design), slice(None, None, 12)
    for kappa, beta in (0.7, 0.3), (3, 0.5), (8, 0.8):
        observer = tob.EfficientObserver(design, kappa=kappa, beta=beta)

        def baseline(rows=slice(None), kappa=kappa, beta=beta, **options):
            return monte_carlo(design.ensemble, trials.values[rows, 0], beta, kappa, **options)

        peer, ours = best_times(baseline, lambda o=observer: o.predict(trials)) / len(trials)
        exact = baseline(checked, draws=200_000, seed=1)
        errors = [
            np.sqrt(np.mean((p - exact) ** 2))
            for p in (observer.predict(trials[checked]), baseline(checked))
        ]
        print(
            f"Choice probabilities at κ = {kappa}, β = {beta}: NumPy baseline {1e6 * peer:.0f} µs "
            "a trial"
        )
        print(
            f"  ours {1e6 * ours:.1f} µs, {peer / ours:.0f}×; RMS error {errors[0]:.4f} against "
            f"{errors[1]:.4f}"
        )


def curve():
    levels, n = np.linspace(-1, 1, 17), 24
    k = np.random.default_rng(0).binomial(n, 0.01 + 0.98 * ndtr((levels - 0.3) / 0.25))
    level, choices, fits = levels.repeat(n), (np.arange(n) < k[:, None]).ravel(), {}
    counts = np.c_[levels, k, np.full(17, n)]
    with warnings.catch_warnings(action="ignore"):
        peer, ours = best_times(
            lambda: fits.update(
                peer=psignifit.psignifit(counts, experiment_type="equal asymptote")
            ),
            lambda: fits.update(ours=tob.fit_psychometric(level, choices)),
        )
    theirs = (
        fits["peer"].parameter_estimate["threshold"],
        *fits["peer"].confidence_intervals["threshold"]["0.95"],
    )
    print(
        f"One curve with its interval: psignifit {1e3 * peer:.0f} ms, ours {1e3 * ours:.1f} ms, "
        f"{peer / ours:.0f}×"
    )
    print(
        "  PSE {:.3f} ({:.3f} to {:.3f}); psignifit's {:.3f} ({:.3f} to {:.3f})".format(
            *fits["ours"].pse, *theirs
        )
    )


if __name__ == "__main__":
    print(
        f"{platform.machine()}, {CORES} cores, torch {torch.__version__}, plenoptic "
        f"{plenoptic.__version__}"
    )
    statistics()
    whole_run()
    with threadpool_limits(1):
        choice_probabilities()
        curve()
