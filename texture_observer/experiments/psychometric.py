"""People's responses analyzed alone, without observers."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis import Section
from ..design import Design, load_design
from ..errors import InputError
from ..responses import Mapping, Responses
from ..tasks import task_of
from .conditions import compare_conditions
from .people import Files, Sample, analyze_each, check_options, group_outcomes, read, stack_sources
from .result import Result


def psychometric(
    responses: Responses | Files,
    mapping: Mapping | None = None,
    *,
    design: str | Path | Design | None = None,
    by: str | Sequence[str] = (),
    lapse: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Result:
    """Each person's and the group's shift and curves, or whatever the design's task has.

    Parameters
    ----------
    responses, mapping
        Files or folders, and how to read them; or what `read_responses` gave.
    design
        What the items are and what was asked. Without one, the trials compare two sets of sizes.
    by
        Columns of conditions. Each condition is analyzed apart, and they are then compared.
    lapse
        The lapse rate, which is fitted if None.
    seed, jobs
        Of the bootstraps, and the cores to use (all by default).

    Returns
    -------
    Result
        With `shifts`, `pses` or `adjustments`, and `curves` and `weights`, as the task has them.

    Examples
    --------
    >>> plan = tob.power("cain2018", "total-area", people=[2], trials=[200], runs=2, jobs=1)
    >>> plan["simulated"].to_csv("simulated.csv", index=False)
    >>> tob.psychometric("simulated.csv", jobs=1)["shifts"].kind.tolist()
    ['group', 'participant', 'participant']
    """
    check_options(lapse, seed)
    design = None if design is None else load_design(design)
    responses, task = read(responses, mapping, design, by), task_of(design) if design else None
    if not (task or responses.columns.analyses()):
        raise InputError(
            f"{responses.files[0]}: these trials have one ensemble, so their analysis depends on "
            "the feature and the task. Add --design DESIGN, or use compare."
        )
    sample, sections = Sample.of(responses, task), list[Section]()
    analyses = task.analyses(sample.responses.trials) if task else responses.columns.analyses()
    for condition, rows in sample.responses.conditions().items():
        own = sample.responses[rows]
        outcomes = group_outcomes(own, own.coded, lapse, seed)
        for analysis in analyses:
            people = analyze_each(analysis, own, outcomes, jobs)
            sections.append(sample.with_unusable(stack_sources(analysis, people, {}, condition)))
    sample.ledger.add_unused(sections)
    sections += [*compare_conditions(sections), *sample.sections()]
    settings = {
        "seed": seed,
        "lapse": lapse,
        "sides": responses.columns.answers,
        "link": "logistic",
        "by": responses.by,
    }
    return Result(
        "psychometric",
        design,
        settings,
        sections,
        (design.inputs if design else []) + responses.files,
    )
