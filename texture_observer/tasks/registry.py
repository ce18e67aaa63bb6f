"""The task that a design states, and the columns that a table has."""

from ..design import Design, Trials
from ..design.task_settings import Adjustment, Comparison, Ensemble, ImageTable, Probe
from ..files import Table
from .adjustment import Adjusting
from .base import Task
from .boundary import AgainstBoundary
from .columns import Columns
from .one_ensemble_columns import ONE_ENSEMBLE
from .own_images import OwnImages
from .probe import AgainstProbe
from .two_ensemble_columns import TWO_ENSEMBLES
from .two_ensembles import TwoEnsembles

TASKS: dict[type, type[Task]] = {
    Comparison: TwoEnsembles,
    Ensemble: AgainstBoundary,
    Probe: AgainstProbe,
    Adjustment: Adjusting,
    ImageTable: OwnImages,
}
COLUMNS: list[Columns] = [*TWO_ENSEMBLES.values(), ONE_ENSEMBLE]


def task_of(design: Design) -> Task:
    return TASKS[type(design.task_settings)](design)


def columns_of(table: Table, task: Task | None = None) -> Columns | None:
    """The standard columns that say what a table's trials showed, if it has any.

    The tasks with one ensemble share their columns, so only a design tells them apart.
    """
    expected = [task.columns] if task and task.ensembles == 1 else []
    return next((columns for columns in [*expected, *COLUMNS] if columns.found_in(table)), None)


def make_trials(design: Design) -> Trials:
    """Draw the trials of an experiment, which follow from its seed.

    Parameters
    ----------
    design : Design

    Returns
    -------
    Trials
        Those that image observers learn from have `training` set.

    Examples
    --------
    >>> tob.make_trials(tob.load_design("cain2018")).values.shape
    (816, 2, 12)
    """
    return task_of(design).trials()


def training_trials(design: Design) -> Trials:
    """The trials that an image observer first learns from.

    Parameters
    ----------
    design : Design

    Returns
    -------
    Trials
        The easiest of the experiment if it has any, and else ones that are drawn apart.

    Examples
    --------
    >>> np.unique(tob.training_trials(tob.load_design("cain2018")).level)
    array([-1.,  1.])
    """
    return task_of(design).training_trials()
