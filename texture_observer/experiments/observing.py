"""Observers answering trials, and the analysis of their answers. Shared by every experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from ..analysis import accuracy, curve_tables, shift_row, weighting_tables
from ..design import Design, Trials
from ..design.task_settings import Ensemble
from ..errors import InputError
from ..observers import Answers, Observer, Observers, make_observers, prepare
from ..tasks import make_trials
from .result import Tables, stack


def held_out_trials(design: Design) -> Trials:
    trials = make_trials(design)
    if trials.training.all():
        raise InputError(f"{design.name}: every trial is a training trial. Add other levels.")
    return trials[~trials.training]


def trained_observers(
    design: Design, given: Observers, device: str, jobs: int | None
) -> list[Observer]:
    observers = make_observers(design, given)
    prepare(observers, device, jobs)
    return observers


def observer_notes(observers: Sequence[Observer]) -> list[str]:
    return [
        f"{observer.training.inseparable} training sets of {observer.name} are not separable."
        for observer in observers
        if observer.training and observer.training.inseparable
    ]


def analyze_answers(
    design: Design, trials: Trials, answers: dict[str, Answers], link: str = "logistic"
) -> Tables:
    """The analysis that people get, with a bootstrap over displays and no lapses."""
    clusters = np.arange(len(trials)) if trials.draws is None else trials.draws
    parts = {}
    for name, (decision, probability) in answers.items():
        options = {"clusters": clusters, "decision": decision, "lapse": 0, "seed": design.seed}
        parts[name] = tables = curve_tables(trials, probability, **options)
        if design.ensemble:
            tables |= model_weights(design.ensemble, trials, answers[name], link)
            tables["summary"] = weighting_summary(trials, probability, tables)
        else:
            tables["shifts"] = pd.DataFrame([shift_row(trials, probability, **options)])
    return stack(parts, "source")


def is_noiseless(answers: Answers) -> bool:
    return bool(np.isin(answers.probability, (0, 0.5, 1)).all())


def model_weights(task: Ensemble, trials: Trials, answers: Answers, link: str) -> Tables:
    """Choices without noise have no finite weights, so for those alone decision noise is added."""
    tables = weighting_tables(task, trials, answers.probability, link)
    if is_noiseless(answers) and (size := np.sqrt(np.mean(answers.decision_value**2))):
        noisy = expit(2 * answers.decision_value / size)
        tables = weighting_tables(task, trials, noisy, link) | {"accuracy": tables["accuracy"]}
    return tables


def weighting_summary(trials: Trials, outcome: np.ndarray, tables: Tables) -> pd.DataFrame:
    """One row: the accuracy, and each contrast beside that of plain averaging with lapses."""
    row = {"accuracy": accuracy(trials.level, outcome)}
    for overall in tables["contrasts"][tables["contrasts"].sd.isna()].itertuples():
        row[f"contrast_by_{overall.by}"] = overall.contrast
        row[f"averaging_by_{overall.by}"] = overall.averaging
    return pd.DataFrame([row])
