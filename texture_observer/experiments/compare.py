"""People and observers on the same trials."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..analysis import shift_tests
from ..design import Design, load_design
from ..errors import InputError
from ..observers import Observer, Observers
from ..responses import Mapping, Responses, read_responses
from .compare_weights import compare_weights
from .displays import example_displays
from .model_comparison import fit_all, fits_table, ranking
from .observing import analyze_answers, observer_notes, trained_observers
from .people import Files, analyze_people, screen, screening_notes
from .result import Result
from .stimuli_seen import StimuliSeen


def compare(
    design: str | Path | Design,
    responses: Responses | Files,
    observers: Observers = None,
    mapping: Mapping | None = None,
    *,
    lapse: float | None = None,
    margin: float = 0.1,
    link: str = "logistic",
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Analyze people and observers alike, fit each observer to each person, and rank them.

    `margin` is the equivalence bound on the shift. `lapse` fixes the rate in people's curves.
    """
    design = load_design(design)
    if not isinstance(responses, Responses):
        responses = read_responses(responses, mapping, design=design)
    if responses.columns.ensembles != design.task_settings.ensembles:
        raise InputError(
            f"{responses.files[0]} has {responses.columns.ensembles} ensemble(s) a "
            f"trial, unlike {design.name}. Choose a design of the same task."
        )
    if not margin > 0:
        raise InputError(f"the margin must be above 0, not {margin:g}.")
    settings: dict[str, Any] = {
        "seed": design.seed,
        "lapse": lapse,
        "margin": margin,
        "link": link,
        "device": device,
    }
    result = Result("compare", design, settings, inputs=design.inputs + responses.files)
    result.tables["left_out"] = responses.left_out
    models = trained_observers(design, observers, device, jobs)
    settings |= {
        "observers": {m.name: m.parameters for m in models},
        "sides": responses.columns.answers,
    }
    if design.ensemble:
        compare_weights(result, models, responses, jobs)
    else:
        _compare_shifts(result, models, responses, jobs)
    result.notes += observer_notes(models)
    return result


def _compare_shifts(
    result: Result, models: list[Observer], responses: Responses, jobs: int | None
) -> None:
    design, settings = models[0].design, result.settings
    responses, unusable = screen(responses)
    result.notes += screening_notes(unusable)
    tested = responses
    if responses.trials.training.any():
        training = responses.trials.training
        if training.all():
            raise InputError(f"{responses.files[0]}: every response is to a training trial.")
        tested = responses[~training]
        result.notes.append(
            f"{training.sum()} responses to training trials count in people's shifts, but not in "
            "the comparison of observers."
        )
    seen = StimuliSeen.of(design, tested.trials)
    people = analyze_people(responses, unusable, settings["lapse"], design.seed, jobs)
    answers, candidates = seen.show(models)
    observed = analyze_answers(design, seen.displays, answers)
    for name, table in people.items():
        result.tables[name] = pd.concat(
            [table, observed[name].assign(kind="observer")], ignore_index=True
        )

    own = people["shifts"].query("kind == 'participant'")
    bounded = own["shift"][
        np.isfinite((own.high - own.low).fillna(own.bracket_high - own.bracket_low))
    ].to_numpy()
    if observed["shifts"]["shift"].notna().any():
        result.tables["tests"] = pd.DataFrame(
            {"observer": row.source, "shift": row.shift}
            | shift_tests(bounded, row.shift, settings["margin"])
            for row in observed["shifts"].itertuples()
        )
        widths = observed["shifts"].set_index("source").eval("high - low")
        if loose := list(widths.index[widths > 2 * settings["margin"]]):
            result.notes.append(
                "The tests take an observer's shift as exact, but these trials locate that of "
                f"{', '.join(loose)} less closely than the margin. To refine it, run the design "
                "with finer levels."
            )
        if len(bounded) < len(own):
            result.notes.append(
                f"The tests use the {len(bounded)} of {len(own)} people whose shift has a bounded "
                "interval."
            )
    fits = fits_table(
        fit_all(models, candidates, seen.index, tested, design.seed, jobs), list(tested.labels)
    )
    result.tables["fits"] = fits
    result.tables["ranking"], result.conclusion = ranking(fits, "cv_log_likelihood")
    result.notes.append(seen.note)
    result.displays = (
        example_displays(design, seen.displays) if any(m.needs_training for m in models) else []
    )
