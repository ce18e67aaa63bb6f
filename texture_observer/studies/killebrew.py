"""K. Killebrew's two studies of mean size."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

from .base import Study, numbered

TEST_MEANS = (1, 1.1, 1.25, 1.5, 2)
"""In degrees. The reference's is 1."""
SIZE_TASK = 2
CIRCLES = 16


class KillebrewsStudy(Study):
    authors = "K. Killebrew"
    repository = "kkillebrew/EnsembleEncoding"
    commit = "532b41347a7e875522928934c00e044065631e60"


class Killebrew(KillebrewsStudy):
    name = "killebrew"
    effect = "count"
    omitted = "4700 trials of another task"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        people = []
        for number, path in enumerate(paths, start=1):
            raw = loadmat(path)["rawdata"].astype(float)
            mean, _, numerous, first, _, choice = raw[raw[:, 2] == SIZE_TASK, 1:7].T
            test = np.c_[np.where(numerous == 1, 44, 36), np.take(TEST_MEANS, mean.astype(int) - 1)]
            reference = np.c_[np.where(numerous == 1, 36, 44), np.ones(len(test))]
            shown = np.where(first[:, None] == 1, np.c_[test, reference], np.c_[reference, test])
            table = pd.DataFrame(
                shown, columns=["first_n", "first_mean", "second_n", "second_mean"]
            )
            table.insert(0, "participant", f"p{number:02}")
            people.append(table.assign(choice=pd.Series(choice).map({1: "first", 2: "second"})))
        return pd.concat(people)


class KillebrewScatter(KillebrewsStudy):
    name = "killebrew-scatter"
    effect = "rank"
    omitted = "5940 trials with a noise overlay"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        return pd.concat(self._session(number, path) for number, path in enumerate(paths, start=1))

    def _session(self, number: int, path: Path) -> pd.DataFrame:
        """The trials without a noise overlay. Circles are from the boxes that were drawn."""
        saved = loadmat(path, squeeze_me=True)
        trials = np.flatnonzero(saved["rawdata"][:, 0] == 0)
        ratio, mean, answer = saved["rawdata"][trials, 3:6].T
        mean_index = abs(mean[:, None] - saved["meanNoise"]).argmin(axis=1)
        left, top, right, bottom = (
            saved[f"trials{edge}Noise"][trials, :CIRCLES, mean_index].astype(float)
            for edge in ("XTop", "YTop", "XBot", "YBot")
        )
        return pd.DataFrame(
            {"participant": number, "probe": (ratio * mean * saved["PPD"]).round(4)}
            | numbered("item", right - left)
            | numbered("x", (left + right) / 2)
            | numbered("y", (top + bottom) / 2)
            | {"response": (answer == 1).astype(int)}
        )
