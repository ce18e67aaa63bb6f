"""The headline ratios, each beside its peer in the same run."""

import multiprocessing
import os
import platform
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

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
SHAPES = {
    (128, 128, 128): (8, 16),
    (48, 192, 224): (4, 8),
    (32, 256, 256): (2, 4, 8),
    (16, 320, 384): (1, 2),
    (8, 512, 512): (1, 2),
    (4, 800, 640): (1,),
    (2, 1024, 1024): (1,),
    (1, 2048, 2048): (1,),
}
"""Stacks of images, and the batch sizes among which plenoptic's best lies."""


def best_times(*jobs, repeats=3):
    """The least time of each job. They take turns, so that a busy moment hits all alike."""
    times = np.empty((repeats, len(jobs)))
    for repeat, i in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[i]()
        times[repeat, i] = time.perf_counter() - start
    return times.min(axis=0)


def forward_passes(images, batches, neighborhood=9, device="cpu"):
    """plenoptic on all the images, without gradients: a job for each batch size."""
    model = plenoptic.models.PortillaSimoncelli(images.shape[1:], 4, 4, neighborhood).to(device)
    tensor = torch.from_numpy(images[:, None])

    def forward(batch):
        return torch.no_grad()(
            lambda: [model(part.to(device)).cpu() for part in tensor.split(batch)]
        )

    return list(map(forward, batches))


def statistics():
    torch.set_num_threads(1)
    print("| image | plenoptic | full set | cov set | all cores over one |\n|---|---|---|---|---|")
    for shape, batches in SHAPES.items():
        images = np.random.default_rng(0).random(shape, np.float32)
        neighborhood = 9 if min(shape[1:]) >= 160 else 7  # the widest that plenoptic takes there
        ours = partial(tob.texture_statistics, images, neighborhood=neighborhood, jobs=1)
        jobs = ours, partial(ours, subset="cov"), partial(ours, jobs=CORES)
        times = best_times(*jobs, *forward_passes(images, batches, neighborhood))
        full, cov, parallel, *peers = 1e3 * times / len(images)
        peer, gain = min(peers), f"{full / parallel:.1f}×" if len(images) > 1 else ""
        print(
            f"| {shape[1]} × {shape[2]} | {peer:.1f} ms | {full:.1f} ms, **{peer / full:.1f}×** | "
            f"{peer / cov:.0f}× | {gain} |",
            flush=True,
        )
        if torch.cuda.is_available():
            peers = forward_passes(images, {*batches, len(images)}, neighborhood, "cuda")
            full, *peers = best_times(partial(ours, device="cuda"), *peers)
            print(f"| on {torch.cuda.get_device_name()} | | **{min(peers) / full:.1f}×** | | |")


def large_image(height, width):
    """In a fresh process: nanoseconds a pixel the first time and at best, and bytes a pixel."""
    image = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    tob.texture_statistics(image[:64, :64])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    times = [
        best_times(lambda: tob.texture_statistics(image, jobs=1), repeats=1)[0] for _ in range(3)
    ]
    held = 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    return np.array([1e9 * times[0], 1e9 * min(times), held]) / image.size


def large_images():
    """In pairs with the same prime factors, which set the cost of an FFT."""
    fresh = multiprocessing.get_context("forkserver")  # a spawned process inherits our peak memory
    for shape in (1152, 1728), (3456, 5184), (1216, 1824), (3648, 5472), (1280, 1600), (4000, 5120):
        with ProcessPoolExecutor(1, fresh) as pool:
            first, best, held = pool.submit(large_image, *shape).result()
        print(
            f"{shape}: {best:.0f} ns a pixel ({first:.0f} the first time), {held:.0f} bytes",
            flush=True,
        )


def plenoptic_extraction():
    """Seconds for the 1632 images of Cain & Cain's experiment, on every core."""
    torch.set_num_threads(CORES)
    images = np.random.default_rng(0).random((32, 256, 256), np.float32)
    return 1632 * best_times(*forward_passes(images, (2, 4, 8, 16))).min() / len(images)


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
    large_images()
    whole_run()
    with threadpool_limits(1):
        choice_probabilities()
        curve()
