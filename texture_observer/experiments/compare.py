"""People and observers on the same trials."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..analysis import GROUP, Analysis, Condition, Section, Shifts
from ..analysis.profiles import check_link
from ..design import Design, Trials, load_design
from ..errors import InputError, NotApplicableError
from ..fitting import Recording
from ..fitting.evidence import display_rows
from ..observers import Observer, Observers, make_observers, prepare
from ..responses import Mapping, Responses
from ..tasks import task_of
from .conditions import compare_conditions
from .contest import Contest
from .displays import example_displays
from .fits import Fits, corrected_over_conditions
from .observing import REPEATS_TRAINING, Models, observer_settings, own_outcomes
from .papers import PAPERS
from .people import Files, Sample, analyze_each, check_options, group_outcomes, read, stack_sources
from .published import published
from .result import Result
from .shift_tests import ShiftTests
from .stimuli_seen import StimuliSeen

COMPARISON = "comparison with observers"


def compare(
    design: str | Path | Design,
    responses: Responses | Files | None = None,
    observers: Observers = None,
    mapping: Mapping | None = None,
    *,
    by: str | Sequence[str] = (),
    lapse: float | None = None,
    margin: float = 0.1,
    link: str = "logistic",
    device: str = "cpu",
    jobs: int | None = None,
) -> Result:
    """Analyze people and observers alike, fit each observer to each person, and rank them.

    Parameters
    ----------
    design, observers, link, device, jobs
        As for `run`.
    responses, mapping, by
        As for `psychometric`. Without responses, a study's preset is given that study's published
        data, which are downloaded the first time.
    lapse
        The lapse rate of people's curves and of every fit, which is fitted if None.
    margin
        The bound on the difference of shifts in the test of equivalence.

    Returns
    -------
    Result
        The tables of `psychometric` with rows for the observers, and `fits`, `ranking` and
        `parameters`. Where they apply, also `likelihood_ratios` and the `tests` of shifts.

    Examples
    --------
    >>> plan = tob.power("wyart", "leaky", people=[3], trials=[200], runs=2)
    >>> plan["simulated"].to_csv("simulated.csv", index=False)
    >>> result = tob.compare("wyart", "simulated.csv", ["leaky", "true-mean"], jobs=1)
    >>> len(result["fits"])  # each observer, for each person
    6
    """
    design = load_design(design)
    task = task_of(design)
    check_link(link)
    check_options(lapse, design.seed)
    if not 0 < margin < np.inf:
        raise InputError(f"the margin must be above 0, not {margin:g}.")
    responses, credits = (responses, []) if responses is not None else published(design)
    given = read(responses, mapping, design, by)
    sample = Sample.of(given, task)
    everyone = sample.responses
    analyses = task.analyses(everyone.trials, link)
    models = make_observers(design, observers)
    _check_seen(models, everyone.trials)
    prepare(models, device, jobs)
    seen = StimuliSeen.of(task, models, everyone.trials)
    learned = everyone.trials.training | seen.repeats_training()

    sections, fits = list[Section](), list[Fits]()
    for condition, rows in everyone.conditions().items():
        tested = rows[~learned[rows]]
        if not len(tested):
            raise InputError(f"{given.files[0]}: every response is to a training trial.")
        sample.ledger.add(len(rows) - len(tested), REPEATS_TRAINING, COMPARISON, condition)
        contest = Contest(
            everyone[tested], seen.index[tested], seen.recordings, lapse, design.seed, jobs
        )
        fits.append(Fits.of(contest, condition))
        for analysis in analyses:
            section = analyze_contest(analysis, everyone[rows], contest, condition)
            sections.append(sample.with_unusable(section))
            if isinstance(section, Shifts) and np.ptp(contest.responses.trials.count_ratio):
                sections.append(ShiftTests.of(contest, section, margin))
    sample.ledger.add_unused(sections)
    sections += corrected_over_conditions(fits)
    sections += [*compare_conditions(sections), *credits]
    sections += [
        s for paper in PAPERS for s in paper.after_compare(models, everyone.trials, fits, link)
    ]
    seeing = [own.displays for own in seen.recordings if own.observer.sees_pixels]
    sections += [Models.of(seen.recordings, fitted=True), seen.shown, *sample.sections()]
    sections += example_displays(task, seeing[0], pooled=True) if seeing else []

    settings = observer_settings(design, models, device) | {"sides": given.columns.answers}
    settings |= {"lapse": lapse, "margin": margin, "link": link, "by": given.by}
    return Result("compare", design, settings, sections, design.inputs + given.files)


def _check_seen(observers: list[Observer], trials: Trials) -> None:
    for observer in observers:
        try:
            observer.check_seen(trials)
        except NotApplicableError as error:
            fix = "Add them to the files, or choose the other observers with --observer."
            raise NotApplicableError(f"{error} {fix}") from error


def analyze_contest(
    analysis: Analysis, responses: Responses, contest: Contest, condition: Condition
) -> Section:
    """One analysis of the people, on all their `responses`, and of every observer."""
    outcomes = group_outcomes(responses, responses.coded, contest.lapse, contest.seed)
    people = analyze_each(analysis, responses, outcomes, contest.jobs)
    observers = {
        own.observer.name: _analyze_observer(analysis, contest, own) for own in contest.recordings
    }
    return stack_sources(analysis, people, observers, condition)


def _analyze_observer(
    analysis: Analysis, contest: Contest, recording: Recording
) -> dict[str, Section]:
    """An observer is shown as it is, unless its parameters or the analysis need a fit."""
    if analysis.person_by_person:
        fitted = contest.fitted_outcomes(recording)
        return analyze_each(analysis, contest.responses, fitted, contest.jobs)
    if recording.is_fitted:
        return {GROUP: analysis.of(contest.responses.trials, contest.fitted_outcomes(recording))}
    rows = display_rows(np.unique(contest.stimulus), recording.per_stimulus)
    return {GROUP: analysis.of(recording.displays[rows], own_outcomes(recording)[rows])}
