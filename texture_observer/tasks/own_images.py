"""A user's own displays, listed in a table: two ensembles a trial, or one."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..analysis import Analysis, CurveAnalysis, ShiftAnalysis
from ..design import Design, Trials
from ..errors import InputError
from ..files import Table, read_table
from .base import Task
from .columns import LEVEL, Columns, trial_ids
from .one_ensemble_columns import ONE_ENSEMBLE
from .panels import Panel, View
from .two_ensemble_columns import TWO_ENSEMBLES


class OwnImages(Task):
    repeatable = False
    options = ("margin",)

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert design.images
        self.settings = design.images

    @cached_property
    def table(self) -> Table:
        table = read_table(self.settings.table)
        if not len(table):
            raise InputError(f"{table.path}: the table has no rows.")
        return table

    @property
    def columns(self) -> Columns:
        if self.ensembles == 1:
            return ONE_ENSEMBLE
        for columns in TWO_ENSEMBLES.values():
            if columns.found_in(self.table) or f"{columns.answers[0]}_image" in self.table:
                return columns
        return TWO_ENSEMBLES["left-right"]

    @property
    def has_pixels(self) -> bool:
        return True

    def analyses(self, trials: Trials, link: str = "logistic") -> list[Analysis]:
        return [ShiftAnalysis(), CurveAnalysis()]

    def trials(self, repeat: int = 0) -> Trials:
        table = self.table
        trials = Trials(np.full(len(table), np.nan))
        if self.columns.found_in(table):
            trials = self.columns.read(table)
        level = LEVEL if LEVEL in table else "level"
        given_level = level in table or np.isnan(trials.level).any()
        counts = self._counts()
        if counts is not None and self.ensembles == 1:
            raise InputError(f"{table.path}: the table describes two ensembles. Set ensembles = 2.")
        trials = replace(
            trials,
            level=table.numbers(level) if given_level else trials.level,
            counts=trials.counts if counts is None else counts,
            images=self._images(),
            ids=trial_ids(table) if "trial" in table else np.arange(1, len(table) + 1),
            conditions=table.text("condition").to_numpy() if "condition" in table else None,
            draws=table.text("draw").to_numpy() if "draw" in table else None,
            training=table.flags("training"),
        )
        answerable = ~trials.training | (trials.level != 0)
        table.require(
            answerable, level if given_level else "training", "has no right answer to train on."
        )
        if trials.training.all() or not trials.training.any():
            raise InputError(
                f"{table.path}: column 'training' must be 1 on the trials to learn from, and 0 on "
                "those to test. Both kinds are needed."
            )
        return trials

    def training_trials(self, repeat: int = 0) -> Trials:
        trials = self.trials()
        return trials[trials.training]

    def views(self, trials: Trials) -> list[list[View]]:
        if trials.images is None:
            raise InputError(
                f"{self.design.name} shows image files, which these trials don't name."
            )
        if self.ensembles == 1:
            reference = [(Panel(self.settings.reference),)] if self.settings.reference else []
            return [[(Panel(Path(file)),), *reference] for (file,) in trials.images]
        left, right = self._pooled_about(0), self._pooled_about(1)
        halves = (0, 1) if trials.images.shape[1] == 1 else (None, None)
        return [
            [(Panel(Path(files[0]), halves[0], left),), (Panel(Path(files[-1]), halves[1], right),)]
            for files in trials.images
        ]

    @property
    def fixations(self) -> tuple[float, ...]:
        return (1.0, 0.0) if self.ensembles == 2 else super().fixations

    def screens(self, views: list[View]) -> dict[str, list[Panel]]:
        return {"image": [panel for (panel,) in views[: self.ensembles]]}

    def files(self) -> list[Path]:
        reference = [self.settings.reference] if self.settings.reference else []
        return [self.settings.table, *reference, *map(Path, self._images().ravel())]

    def _side_columns(self, part: str) -> list[str]:
        """The names of a pair of columns such as left_n and right_n, if the table has one."""
        for columns in TWO_ENSEMBLES.values():
            names = [f"{side}_{part}" for side in columns.answers]
            if all(name in self.table for name in names):
                return names
        return []

    def _counts(self) -> np.ndarray | None:
        counts = {name: self.table.numbers(name) for name in self._side_columns("n")}
        for name, count in counts.items():
            self.table.require((count >= 1) & (count % 1 == 0), name, "is not a count.")
        return np.column_stack(list(counts.values())).astype(int) if counts else None

    def _images(self) -> np.ndarray:
        folder, files = self.settings.table.parent, []
        for name in (self.ensembles == 2 and self._side_columns("image")) or ["image"]:
            paths = [folder / cell.replace("\\", "/") for cell in self.table.text(name)]
            found = np.array([path.is_file() for path in paths])
            self.table.require(found, name, "is not a file. Paths start from the table's folder.")
            files.append(list(map(str, paths)))
        return np.array(files, object).T
