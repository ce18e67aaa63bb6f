"""Maximum-likelihood fits of an observer's own parameters, with a lapse rate."""

from itertools import product

import numpy as np

from ..analysis.likelihood import information, log_likelihood, maximize
from ..analysis.regression import with_lapses
from ..design import Trials
from ..errors import InputError
from ..observers import Observer
from .fit import LAPSE_BOUNDS, Fit, wald_intervals

DIFFERENCE = 3e-3
FIRST_LAPSE = 0.05


def fit_observer(observer: Observer, trials: Trials, choices: np.ndarray) -> Fit:
    """Fit the observer's free parameters to `choices` (1 for above), from several starts."""
    free = observer.free_parameters
    if not free or any(parameter.kind == "count" for parameter in free.values()):
        raise InputError(f"{observer.name} has no noise of its own. Use compare, which adds it.")
    choices = np.asarray(choices, float)
    if choices.shape != (len(trials),) or not np.isin(choices, (0, 1)).all():
        raise InputError(f"choices must be one 0 or 1 for each of the {len(trials)} trials.")
    logged = np.array([parameter.kind == "log" for parameter in free.values()] + [False])
    ends = np.array(
        [(parameter.low, parameter.high) for parameter in free.values()] + [LAPSE_BOUNDS]
    )
    ends[logged] = np.log(ends[logged])
    low, high = ends.T

    def predict(theta: np.ndarray) -> np.ndarray:
        values = np.where(logged, np.exp(theta), theta)
        return observer.with_parameters(**dict(zip(free, values, strict=False))).predict(trials)

    def model(thetas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p = np.array([predict(theta) for theta in thetas])
        jacobian, lapse = np.empty((*thetas.shape, len(trials))), thetas[:, -1:]
        for row, i in np.ndindex(len(thetas), len(free)):
            step = DIFFERENCE if thetas[row, i] + DIFFERENCE <= high[i] else -DIFFERENCE
            moved = predict(thetas[row] + step * (np.arange(len(low)) == i))
            jacobian[row, i] = (1 - lapse[row]) * (moved - p[row]) / step
        jacobian[:, -1] = 0.5 - p
        return with_lapses(p, lapse), jacobian

    def score(theta: np.ndarray) -> float:
        return -float(log_likelihood(with_lapses(predict(theta), FIRST_LAPSE), choices, 1))

    # The first parameter sets the noise. Its best coarse value starts each setting of the others.
    def scan(others: tuple[float, ...]) -> list[np.ndarray]:
        points = [low + (high - low) * [first, *others, 0] for first in (0.1, 0.3, 0.5, 0.7)]
        return sorted((np.r_[point[:-1], FIRST_LAPSE] for point in points), key=score)

    scans = [scan(others) for others in product((0.1, 0.5, 0.9), repeat=len(free) - 1)]
    starts = np.array([points[0] for points in scans] if len(scans) > 1 else scans[0][:2])
    fits = maximize(model, starts, choices, np.ones(1), (low, high), tolerance=2e-3)
    best = fits.log_likelihood.argmax()
    curvature = information(*model(fits.parameters[[best]]), 1)[0]
    intervals, notes = wald_intervals(
        [*free, "lapse"], fits.parameters[best], curvature, (low, high), logged
    )
    return Fit(intervals, float(fits.log_likelihood[best]), fits.probabilities[best], notes)
