"""Fitting and cross-validating a simulated study, beside scipy's L-BFGS-B, on one core.

The peer has the same likelihoods, written out in NumPy, and the same bounds, folds and priors. It
takes one person and fold at a time, and starts each fold from that person's own maximum. Ours finds
profile intervals besides, which the peer doesn't.
"""

import sys
import time
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import i0e, ndtr, ndtri, softmax
from threadpoolctl import threadpool_limits

import texture_observer as tob
from scripts.benchmarks.process import timed_process
from scripts.simulation import simulated_person
from texture_observer.fitting import Fitter, record
from texture_observer.fitting.cross_validation import folds
from texture_observer.fitting.likelihood import Likelihood
from texture_observer.observers import make_observer

PEOPLE = 4
STUDIES = [  # the preset, the observer that people follow, and those that are fitted
    ("wyart", "leaky", ["true-mean", "leaky", "equivalent-noise", "population"]),
    ("killebrew-scatter", "amplification", ["true-mean", "amplification", "foveal"]),
    ("talluri2018", "leaky", ["true-mean", "leaky"]),
    ("size-adjustment", "amplification", ["true-mean", "amplification"]),
]


def evidence_function(name, task, trials):
    """Parameters and rows to evidence, or for an observer with noise to its Φ⁻¹(p)."""
    feature, values, standard = task.feature, trials.values[:, 0], task.standards(trials)
    present, filled = np.isfinite(values), np.nan_to_num(values, nan=1.0)
    exponents = {
        "leaky": np.arange(values.shape[1]) * present,
        "amplification": np.log(abs(filled) + 1e-300),
    }
    if name == "foveal":
        exponents[name] = -task.eccentricities(trials.x, trials.y)[:, 0]
    vectors = np.exp(1j * np.radians(filled))

    def weighted(p, rows):
        weights = present[rows] * np.exp(p[0] * exponents[name][rows])
        if feature.period:
            return np.angle((weights * vectors[rows]).sum(axis=1), deg=True)
        return feature.difference(
            (weights * filled[rows]).sum(axis=1) / weights.sum(axis=1), standard[rows]
        )

    mean, variance, n = np.nanmean(values, 1), np.nanvar(values, 1, ddof=1), present.sum(axis=1)

    def equivalent_noise(p, rows):
        sigma, k = np.exp(p[0]), np.minimum(np.exp(p[1]), n[rows])
        return np.clip(
            mean[rows] / np.sqrt((sigma**2 + variance[rows] * (1 - k / n[rows])) / k), -6, 6
        )

    theta = ((np.arange(201) + 0.5) / 201 - 0.5) * feature.span
    squares, above = (
        ((theta[:, None] - filled[:, None]) ** 2).astype("f4"),
        (np.sign(theta.round(9)) + 1) / 2,
    )

    def population(p, rows):
        activity = np.exp(np.maximum(squares[rows] * (-0.5 * np.exp(-2 * p[1])), -50)).mean(axis=2)
        return ndtri(np.clip(softmax(np.exp(p[0]) * activity, axis=1) @ above, 1e-9, 1 - 1e-9))

    level = task.true_evidence(trials)
    own = {
        "true-mean": lambda p, rows: level[rows],
        "equivalent-noise": equivalent_noise,
        "population": population,
    }
    return own.get(name, weighted)


def scores_function(evidence, task, responses, unit, adds_noise):
    """Parameters and rows to each trial's log-likelihood."""
    span = task.feature.span

    def choice(p, rows):
        z = (
            p[-3] + evidence(p, rows) / (unit * np.exp(p[-2]))
            if adds_noise
            else p[-2] + evidence(p, rows)
        )
        return np.log(p[-1] / 2 + (1 - p[-1]) * ndtr(np.where(responses[rows], z, -z)))

    def adjustment(p, rows):
        bias, gain, log_sd, lapse = p[-4:]
        errors, sd = responses[rows] - bias - gain * evidence(p, rows), np.exp(log_sd)
        if task.feature.period:
            kappa = np.radians(sd) ** -2
            density = np.exp(kappa * (np.cos(np.radians(errors)) - 1)) / (span * i0e(kappa))
        else:
            density = np.exp(-0.5 * (errors / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
        return np.log((1 - lapse) * density + lapse / span)

    return choice if task.asks_choice else adjustment


def peer_fit(observer, trials, coded):
    """Its seconds, its maximum, and its cross-validated log-likelihood."""
    (recording,) = record([observer], trials)
    model, everything = recording.model(), np.arange(len(trials))
    fitter = Fitter(recording.evidence, model, everything, coded)
    ours = Likelihood(fitter.evidence, 0, model, fitter.stimulus, fitter.responses, 1)
    bounds, held_out = (
        np.c_[ours.low, ours.high],
        np.vstack([own for own, _ in folds(everything, 0, 100)]),
    )
    defaults = np.array([p.to_fitted(p.default) for p in ours.parameters.values()])

    start = time.perf_counter()
    evidence = evidence_function(observer.name, observer.task, trials)
    unit = model.unit(recording.samples[0])
    scores = scores_function(evidence, observer.task, coded, unit, not recording.has_noise)

    def maximize(start, rows, precision):
        def loss(p):
            return (p - ours.prior_mean) ** 2 @ precision / 2 - scores(p, rows).sum()

        return minimize(loss, start, method="L-BFGS-B", bounds=bounds)

    starts = [defaults, (defaults + bounds.mean(axis=1)) / 2]
    best = min((maximize(own, everything, 0 * defaults) for own in starts), key=lambda fit: fit.fun)
    total = 0
    for fold in held_out > 0:
        total += scores(
            maximize(best.x, everything[~fold], ours.prior_sd**-2).x, everything[fold]
        ).sum()
    return time.perf_counter() - start, -best.fun, total * len(trials) / held_out.sum()


def our_fit(observer, trials, responses):
    start = time.perf_counter()
    fit = tob.fit_observer(observer, trials, responses)
    return time.perf_counter() - start, fit.log_likelihood, fit.cv_log_likelihood


def study(preset, truth, names):
    design = tob.load_design(preset)
    people = [simulated_person(make_observer(design, truth), seed) for seed in range(PEOPLE)]
    results = np.empty((len(names), PEOPLE, 2, 3))
    for (i, name), (j, (trials, responses)) in product(enumerate(names), enumerate(people)):
        observer = make_observer(design, name)
        coded = observer.task.columns.response.coded(responses)
        results[i, j] = peer_fit(observer, trials, coded), our_fit(observer, trials, responses)
    peer, ours = results[..., 0].sum(axis=(0, 1))
    print(f"{preset}, {PEOPLE} people of {len(trials)} trials: {peer / ours:.1f}×")
    for name, own in zip(names, results, strict=True):
        (peer, ours), gains = own[..., 0].mean(axis=0), own[:, 1, 1:] - own[:, 0, 1:]
        print(
            f"  {name:17} scipy {1e3 * peer:6.0f} ms, ours {1e3 * ours:4.0f} ms, "
            f"{peer / ours:5.1f}×; ours − scipy's maximum {gains[:, 0].min():+.3f} to "
            f"{gains[:, 0].max():+.3f}, held out {gains[:, 1].min():+.3f} to "
            f"{gains[:, 1].max():+.3f}"
        )


def one_person(name, count):
    """In a process of its own, so that the memory is this fit's."""
    observer = make_observer(tob.load_design("wyart", {"trials": count}), name)
    print(our_fit(observer, *simulated_person(observer, 0))[0])


def growth():
    for name, count in product(["leaky", "equivalent-noise"], [10**4, 10**5, 10**6]):
        code = (
            f"from scripts.benchmarks.fits import *; threadpool_limits(1); one_person('{name}', "
            f"{count})"
        )
        _, memory, printed = timed_process([sys.executable, "-c", code])
        print(f"{name}, one person of {count:,} trials: {float(printed):.2f} s, {memory:.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        for own in STUDIES:
            study(*own)
    growth()
