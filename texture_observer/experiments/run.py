"""Observers do a design's experiment."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..analysis import Section
from ..analysis.profiles import check_link
from ..design import Design, is_unchanged_preset, load_design
from ..observers import Observers, chosen_observers
from ..tasks import task_of
from .accounting import Ledger
from .displays import example_displays
from .observing import REPEATS_TRAINING, Models, Session, observer_settings, trained_observers
from .papers import PAPERS, Run
from .result import Result


@dataclass(frozen=True, eq=False)
class Predictions(Section):
    predictions: pd.DataFrame


def run(
    design: str | Path | Design,
    observers: Observers = None,
    *,
    link: str = "logistic",
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Train the observers, and test them on the design's held-out trials.

    Parameters
    ----------
    design
        A preset's name, a TOML file, or a loaded design.
    observers
        Names, objects or classes. The default is the design's.
    link
        "logistic" or "probit", for weighting profiles.
    device, jobs
        Where texture statistics are measured, and on how many cores (all by default).

    Returns
    -------
    Result
        Each trial's `predictions`, and the task's analyses of them, such as `shifts` and `curves`.

    Examples
    --------
    >>> shifts = tob.run("cain2018", ["total-area", "true-mean"])["shifts"]
    >>> shifts["shift"].round(1).abs().tolist()
    [0.5, 0.0]
    """
    design = load_design(design)
    task = task_of(design)
    check_link(link)
    own = task.held_out_trials()
    models = trained_observers(design, observers, device, jobs)
    session = Session.of(task, models, task.with_more(own))
    analyses, ledger = session.analyze(link), Ledger()
    ledger.add(np.sum(~session.tested), REPEATS_TRAINING)
    ledger.add_unused(analyses)

    by_name = all(isinstance(given, str) for given in chosen_observers(design, observers))
    done = Run(session, analyses, by_name and is_unchanged_preset(design), link, device, jobs)
    sections = [
        Models.of(session.recordings),
        *example_displays(task, own, any(model.sees_pixels for model in models)),
        *analyses,
        _predictions(session, len(own)),
        *(section for paper in PAPERS for section in paper.after_run(done)),
        *ledger.sections(),
    ]
    settings = observer_settings(design, models, device)
    settings |= {"tested_trials": int(session.tested.sum()), "link": link}
    return Result("run", design, settings, sections, design.inputs)


def _predictions(session: Session, own_trials: int) -> Predictions:
    """For the experiment's own trials, which come first: those that `stimuli` draws."""
    rows, ids = np.flatnonzero(session.tested[:own_trials]), session.trials.ids
    assert ids is not None
    tables = []
    for recording in session.recordings:
        decision, probability = (own[rows] for own in recording.answers)
        name, predicted = session.task.columns.response.predicted(decision, probability)
        table = {"trial": ids[rows], "observer": recording.observer.name}
        tables.append(pd.DataFrame(table | {"decision_value": decision, name: predicted}))
    return Predictions(pd.concat(tables, ignore_index=True))
