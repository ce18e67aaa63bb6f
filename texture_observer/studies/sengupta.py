"""R. Sengupta's two experiments, in which a set of dots is compared with a reference of 13."""

from pathlib import Path

import pandas as pd

from .base import Study

SIZE_TASK = 2
REFERENCE = {"second_n": 13, "second_mean": 50}


class Sengupta2024(Study):
    name = "sengupta2024"
    authors = "R. Sengupta (2024)"
    repository = "rakesh-sengupta/perceptual_average_data"
    commit = "64d1002acaceddc7784aebf46182e12225a373e9"
    license = "MIT license"
    effect = "count"
    omitted = "864 trials of another task"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        people = []
        for number, path in enumerate(paths, start=1):
            saved = pd.read_csv(path).query(f"TrialTypeN1S2 == {SIZE_TASK}")
            key = saved.filter(like="KeyPress").iloc[:, 0]  # which the files spell in several ways
            table = {"participant": number, **self._conditions(saved)}
            table |= {"first_n": saved.Nvalue, "first_mean": saved.Svalue, **REFERENCE}
            people.append(pd.DataFrame(table).assign(choice=key.map({1: "first", 0: "second"})))
        return pd.concat(people).dropna(subset="choice")

    def _conditions(self, saved: pd.DataFrame) -> dict[str, pd.Series]:
        return {}


class Sengupta2024Durations(Sengupta2024):
    name = "sengupta2024-2"
    conditions = ("duration_ms",)
    omitted = (
        "4 files that repeat another's trials, 5236 trials of another task, and 1 without an answer"
    )

    def _conditions(self, saved: pd.DataFrame) -> dict[str, pd.Series]:
        return {"duration_ms": (1000 * saved.time).round().astype(int)}
