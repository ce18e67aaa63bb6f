"""People's shifts and curves, without a design."""

from collections.abc import Sequence

from ..analysis import Section
from ..errors import InputError
from ..responses import Mapping, Responses
from .conditions import compare_conditions
from .people import Files, Sample, analyze_each, check_options, group_outcomes, read, stack_sources
from .result import Result


def psychometric(
    responses: Responses | Files,
    mapping: Mapping | None = None,
    *,
    by: str | Sequence[str] = (),
    lapse: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Result:
    """Each person's and the group's shift and curves.

    Parameters
    ----------
    responses, mapping
        Files or folders, and how to read them; or what `read_responses` gave.
    by
        Columns of conditions. Each condition is analyzed apart, and they are then compared.
    lapse
        The lapse rate, which is fitted if None.
    """
    check_options(lapse, seed)
    responses = read(responses, mapping, None, by)
    if not (analyses := responses.columns.analyses()):
        raise InputError(
            f"{responses.files[0]}: these trials have one ensemble, and so no shift. "
            "Analyze them with: texture-observer compare DESIGN FILE"
        )
    sample, sections = Sample.of(responses), list[Section]()
    for condition, rows in sample.responses.conditions().items():
        own = sample.responses[rows]
        outcomes = group_outcomes(own, own.coded, lapse, seed)
        for analysis in analyses:
            people = analyze_each(analysis, own, outcomes, jobs)
            sections.append(sample.with_unusable(stack_sources(analysis, people, {}, condition)))
    sections += [*compare_conditions(sections), *sample.sections()]
    settings = {
        "seed": seed,
        "lapse": lapse,
        "sides": responses.columns.answers,
        "by": responses.by,
    }
    return Result("psychometric", None, settings, sections, responses.files)
