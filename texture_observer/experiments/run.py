"""Observers do a design's experiment."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..design import Design, is_unchanged_preset, load_design
from ..observers import EfficientObserver, Observers, answer
from .claims import HUMAN_RANGE, check_claims
from .displays import example_displays
from .efficient_coding import adaptation_tables, encoding_tables, unimodal_tables
from .observing import (
    analyze_answers,
    held_out_trials,
    is_noiseless,
    observer_notes,
    trained_observers,
)
from .result import Result


def run(
    design: str | Path | Design,
    observers: Observers = None,
    *,
    link: str = "logistic",
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Train the observers (the design's, unless named), and test them on the held-out trials."""
    design = load_design(design)
    trials = held_out_trials(design)
    models = trained_observers(design, observers, device, jobs)
    answers = {m.name: own for m, own in zip(models, answer(models, trials), strict=True)}
    tables = analyze_answers(design, trials, answers, link)
    tables["predictions"] = pd.DataFrame(
        {
            "trial": np.tile(trials.table.trial, len(models)),
            "observer": np.repeat(np.array(list(answers), object), len(trials)),
            "decision_value": np.concatenate([own.decision_value for own in answers.values()]),
            "probability": np.concatenate([own.probability for own in answers.values()]),
        }
    )
    for model in models:
        if type(model) is EfficientObserver:
            tables |= encoding_tables(model) | adaptation_tables(model, trials, link)
    if design.ensemble and len(design.ensemble.modes) > 1:
        tables |= unimodal_tables(design, models, link, device, jobs)
    settings = {
        "seed": design.seed,
        "observers": {model.name: model.parameters for model in models},
        "tested_trials": len(trials),
        "link": link,
        "device": device,
    }
    if is_unchanged_preset(design):
        if len(claims := check_claims(design, trials, answers, tables)):
            tables["claims"] = claims
        if design.name == "cain2018":
            settings["derived_human_range"] = HUMAN_RANGE
    notes, displays = observer_notes(models), example_displays(design, trials)
    if design.ensemble and (exact := [name for name in answers if is_noiseless(answers[name])]):
        notes.append(
            f"The choices of {', '.join(exact)} have no noise, and so no finite weights. For their "
            "weights only, logistic noise was added, with a scale of half the decision value's RMS."
        )
    return Result("run", design, settings, tables, notes, displays=displays, inputs=design.inputs)
