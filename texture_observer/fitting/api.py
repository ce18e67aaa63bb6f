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
