"""Fitting one observer to one person, from a script."""

import numpy as np
from numpy.typing import ArrayLike

from ..design import Trials
from ..errors import InputError
from ..observers import Observer
from .choice import ChoiceModel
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
        What was shown, and each answer: 1 for left, first or above, and 0 for the other.
    lapse
        The lapse rate, which is fitted if None.
    """
    responses = np.atleast_1d(np.squeeze(np.asarray(choices, float)))
    if responses.shape != (len(trials),) or not np.isin(responses, (0, 1)).all():
        raise InputError(f"choices must be one 0 or 1 for each of the {len(trials)} trials.")
    (recording,) = record([observer], trials)
    model = ChoiceModel(not recording.has_noise, lapse)
    fitter = Fitter(recording.evidence, model, np.arange(len(trials)), responses)
    return fitter.fit(observer.design.seed, observer.simpler)
