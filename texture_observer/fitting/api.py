"""Fitting one observer to one person, from a script."""

import numpy as np
from numpy.typing import ArrayLike

from ..design import Trials
from ..errors import InputError
from ..observers import Observer
from .fit import Fit
from .fitter import Fitter
from .recording import record


def fit_observer(
    observer: Observer, trials: Trials, choices: ArrayLike, *, lapse: float | None = None
) -> Fit:
    """Fit an observer's free parameters, a bias and a lapse rate, and cross-validate the fit.

    Parameters
    ----------
    observer
        One without noise of its own also gets decision noise.
    trials, choices
        What was shown, and each answer: 1 for left, first or above, and 0 for the other. In
        an adjustment it is the value that was set, and a gain is fitted too.
    lapse
        The lapse rate, which is fitted if None.

    Returns
    -------
    Fit
        Its `parameters` by name, each as (value, low, high) with a 95% interval; `log_likelihood`,
        `cv_log_likelihood`, `converged` and `notes`.

    Examples
    --------
    >>> design = tob.load_design("wyart", {"trials": 2000})
    >>> trials, observer = tob.make_trials(design), tob.LeakyObserver(design, recency=0.3)
    >>> evidence = observer.respond(trials).decision_value
    >>> choices = np.random.default_rng(0).normal(evidence, 0.1) > 0  # a simulated person
    >>> round(tob.fit_observer(observer, trials, choices).values["recency"], 1)
    0.3
    """
    responses = np.atleast_1d(np.squeeze(np.asarray(choices, float)))
    if responses.shape != (len(trials),):
        raise InputError(f"give one choice or setting for each of the {len(trials)} trials.")
    coded = observer.task.columns.response.coded(responses)
    (recording,) = record([observer], trials)
    stimuli, seed = np.arange(len(trials)), observer.design.seed
    return Fitter(recording.evidence, recording.model(lapse), stimuli, coded, seed=seed).fit(
        observer.simpler
    )
