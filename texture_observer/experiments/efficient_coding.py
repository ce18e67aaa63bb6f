"""The simulations behind Ni & Stocker's model figures, and the bimodal test that they propose."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..analysis import weighting_tables
from ..design import Design, Trials
from ..observers import EfficientObserver, Observer, answer
from ..tasks import make_trials
from .observing import model_weights, trained_observers, weighting_summary
from .result import Tables, stack

BETAS = (0.0, 0.5, 1.0)


def encoding_tables(observer: EfficientObserver) -> Tables:
    """Figure 2A: the prior, and the likelihoods of measurements near and far from the boundary."""
    s, encoded = observer.stimuli, observer.encoding()
    stimuli = np.array([-0.2, 0, 0.1]) * observer.ensemble.span
    likelihoods = observer.likelihood(np.interp(stimuli, s, encoded))
    columns = {f"likelihood_at_{at:g}": row for at, row in zip(stimuli, likelihoods, strict=True)}
    table = {"offset": s, "prior": observer.prior(), "encoding": encoded, **columns}
    return {"encoding": pd.DataFrame(table)}


def adaptation_tables(observer: EfficientObserver, trials: Trials, link: str) -> Tables:
    """Figure 6: accuracy and weights with no, half and full adaptation, at the same noise."""
    parts = {}
    for beta in BETAS:
        probability = observer.with_parameters(beta=beta).predict(trials)
        parts[beta] = tables = weighting_tables(observer.ensemble, trials, probability, link)
        tables["summary"] = weighting_summary(trials, probability, tables)
    return {f"beta_{name}": table for name, table in stack(parts, "beta").items()}


def unimodal_tables(
    design: Design, models: Sequence[Observer], link: str, device: str, jobs: int | None
) -> Tables:
    """The same observers' weights when one Normal, of the same mean and SD, replaces the modes."""
    assert design.ensemble
    sds = np.hypot(design.ensemble.sds, np.std(design.ensemble.modes)).tolist()
    control = design.replace({"ensemble.modes": [0], "ensemble.sds": sds})
    assert control.ensemble
    trials = make_trials(control)
    answers = answer(trained_observers(control, models, device, jobs), trials)
    parts = {
        model.name: model_weights(control.ensemble, trials, own, link)
        for model, own in zip(models, answers, strict=True)
    }
    return {"unimodal_weights": stack(parts, "source")["weights"]}
