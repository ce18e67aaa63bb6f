"""A result's folder: its tables, its report, and result.json, which says what made them."""

import re
from pathlib import Path

from ..experiments import Result
from ..files import OutputFolder, write_table
from ..files.atomic import REPORT
from ..files.manifest import RESULT
from .document import write_report

ANALYSES = "shifts pses curves proportions accuracy weights contrasts summary left_out "
ANALYSES += "adjustments adjustment_cells adjustment_means "
PEOPLE = "not_read differences condition_means measures_by_person "
TABLES = {
    "run": ANALYSES + "predictions claims encoding unimodal_weights "
    "beta_accuracy beta_weights beta_contrasts beta_summary",
    "psychometric": PEOPLE + ANALYSES.strip(),
    "compare": ANALYSES
    + PEOPLE
    + "tests fits ranking parameters likelihood_ratios simulated_accuracy",
    "leaderboard": "leaderboard leaderboard_people effects left_out",
    "sweep": "sweep",
    "power": "power simulated left_out",
}
FIGURES = {
    "run": "displays adjustments shifts curves accuracy weights encoding adaptation bimodal",
    "psychometric": "conditions adjustments shifts curves participants fitted",
    "compare": (
        "conditions displays adjustments shifts curves participants parameters fitted variance"
    ),
    "sweep": "sweep",
    "power": "power",
    "leaderboard": r"leaderboard effect_[\w-]+",
}
"""What each command may write, which is known before it runs."""


def check_result_folder(folder: Path, command: str, inputs: list[Path], replace: bool) -> None:
    """Refuse, before any work, a folder in which the command might replace a user's file."""
    tables, figures = (names[command].replace(" ", "|") for names in (TABLES, FIGURES))
    may_write = re.compile(
        rf"({tables})\.csv|figures/({figures})(_\d+_.*)?\.(png|pdf)", re.IGNORECASE
    )
    present = (
        path.relative_to(folder).as_posix() for p in ("*", "figures/*") for path in folder.glob(p)
    )
    OutputFolder(folder, RESULT, inputs, replace).check(
        [REPORT, *filter(may_write.fullmatch, present)]
    )


def write_result(result: Result, folder: str | Path, *, replace: bool = False) -> Path:
    """Write a result's tables as CSV, its figures as PDF and PNG, and its report.

    Parameters
    ----------
    result : Result
    folder : str or Path
        An earlier result in it is replaced whole.
    replace : bool
        Whether to replace any other file too, or one of that result's that was edited since.

    Returns
    -------
    Path
        Of report.html.

    Examples
    --------
    >>> tob.write_result(tob.run("wyart", "true-mean"), "out").name
    'report.html'
    """
    output = OutputFolder(Path(folder), RESULT, result.inputs, replace)
    with output.staged(result.provenance | {"notes": result.notes}) as stage:
        for name, table in result.tables.items():
            write_table(table, stage / f"{name}.csv")
        write_report(result, stage)
    return output.path / REPORT
