"""`compare` for one ensemble against a boundary: fits, accuracy and weighting profiles."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import i0e, i1e

from ..analysis import weighting_tables
from ..analysis.regression import with_lapses
from ..design import Trials
from ..design.task_settings import Ensemble
from ..errors import InputError
from ..observers import Observer
from ..responses import Responses
from ..tasks import make_trials
from .model_comparison import fit_all, fits_table, ranking, units
from .people import GROUP, screen, screening_notes
from .result import Result, Tables, stack
from .stimuli_seen import StimuliSeen

PEOPLE = "people"
KEYS = {
    "accuracy": ["mean", "sd"],
    "weights": ["by", "position", "center"],
    "contrasts": ["by", "sd"],
}
MOST_CONDITIONS = 64


def compare_weights(
    result: Result, models: list[Observer], responses: Responses, jobs: int | None
) -> None:
    design, link = models[0].design, result.settings["link"]
    assert design.ensemble
    responses = replace(
        responses, trials=_with_conditions(design.ensemble, responses.trials, result.notes)
    )
    responses, unusable = screen(responses)
    result.notes += screening_notes(unusable)
    candidates, stimulus = {}, np.empty(0)
    if noiseless := [model for model in models if not model.free_parameters]:
        seen = StimuliSeen.of(design, responses.trials)
        candidates, stimulus = seen.show(noiseless)[1], seen.index
        result.notes.append(seen.note)
    fits = fit_all(models, candidates, stimulus, responses, design.seed, jobs)
    table = fits_table(fits, list(responses.labels))
    if "kappa" in table:
        radians = np.sqrt(-2 * np.log(i1e(table.kappa) / i0e(table.kappa)))
        table.insert(len(table.columns) - 1, "circular_sd", radians)
    result.tables["fits"] = table
    result.tables["ranking"], result.conclusion = ranking(table, "aic")

    outcomes = {PEOPLE: responses.choices} | {
        m.name: np.empty(len(responses.choices)) for m in models
    }
    for unit, rows in units(responses).items():
        for model in models:
            outcomes[model.name][rows] = fits[model.name, unit].probabilities
    parts = {
        (source, person): weighting_tables(
            design.ensemble, responses.trials[rows], outcome[rows], link
        )
        for person, rows in responses.people().items()
        for source, outcome in outcomes.items()
    }
    result.tables |= _with_group_means(stack(parts, "source", "participant"))
    if len(design.ensemble.sds) == responses.trials.table.sd.nunique() == 1:
        result.tables |= _simulated_variance([m for m in models if m.free_parameters], table, link)


def _with_conditions(task: Ensemble, trials: Trials, notes: list[str]) -> Trials:
    """Add levels and SDs: the file's generating values, or the likeliest condition's."""
    assert trials.values is not None
    table, offsets = trials.table, task.offsets(trials.values[:, 0])
    mean, sd, probability = task.conditions
    chunks = np.array_split(offsets, 1 + offsets.size // 2**16)
    scores = np.concatenate([np.nansum(np.log(task.density(chunk)), axis=1) for chunk in chunks])
    likeliest = (scores + np.log(probability)).argmax(axis=1)
    expected = np.sqrt(probability @ (mean**2 + sd**2) + np.var(task.modes))
    if not 0.2 < (found := np.sqrt(np.nanmean(offsets**2))) / expected < 2.5:
        raise InputError(
            f"the items lie about {found:.3g} from the boundary, and the design's about "
            f"{expected:.3g}. Give them in the design's units (orientations as degrees from the "
            "reference), and use a design with the experiment's means and SDs."
        )
    if unlike := np.sum(np.isfinite(offsets).sum(axis=1) != task.count):
        notes.append(
            f"{unlike} of {len(offsets)} trials don't have the design's {task.count} items."
        )
    columns = {"level": mean[likeliest], "sd": sd[likeliest]}
    if "mean" in table and table["mean"].nunique() <= MOST_CONDITIONS:
        given = table["mean"].to_numpy()
        relative = given.min() < 0 < given.max() and not task.period  # or else in the items' units
        columns["level"] = given if relative and task.limits[0] >= 0 else task.offsets(given)
    else:
        notes.append(
            "The files give no generating mean, so accuracy is scored by each trial's likeliest "
            "condition."
        )
    if "sd" in table and table.sd.nunique() <= MOST_CONDITIONS:
        columns["sd"] = table.sd.to_numpy()
    return replace(trials, level=columns["level"], sds=columns["sd"][:, None])


def _with_group_means(tables: Tables) -> Tables:
    """Add each source's mean over people, with its SEM. People's own rows take their names."""
    joined = {}
    for name, table in tables.items():
        value, *_ = measures = [
            c for c in table if c not in ("source", "participant", "se", *KEYS[name])
        ]
        groups = table.groupby(["source", *KEYS[name]], sort=False, dropna=False)
        means = groups[measures].mean()
        means["se"] = groups[value].sem().fillna(groups["se"].first())
        if "trials" in means:
            means["trials"] = groups["trials"].sum()
        both = pd.concat(
            [means.reset_index().assign(participant=GROUP)[table.columns], table], ignore_index=True
        )
        joined[name] = both.assign(source=both.source.mask(both.source == PEOPLE, both.participant))
    return joined


def _simulated_variance(models: list[Observer], fits: pd.DataFrame, link: str) -> Tables:
    """What each model, at its median fit, predicts for half and twice the experiment's one SD."""
    parts = {}
    for model in models:
        task = model.design.ensemble
        assert task
        sds = np.clip(task.sds[0] * np.array([0.5, 1, 2]), task.span / 500, task.span).tolist()
        changes = {"ensemble.sds": sds, "ensemble.trials": 2400, "ensemble.standardize": False}
        trials = make_trials(model.design.replace(changes))
        fitted = (
            fits[fits.observer == model.name][[*model.free_parameters, "lapse"]].median().to_dict()
        )
        lapse = fitted.pop("lapse")
        probability = with_lapses(model.with_parameters(**fitted).predict(trials), lapse)
        parts[model.name] = {
            "simulated_accuracy": weighting_tables(task, trials, probability, link)["accuracy"]
        }
    return stack(parts, "source")
