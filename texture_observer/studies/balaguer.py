"""J. Balaguer's squircles: 2, 4 or 8 shapes on a ring."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat

from .base import Study, numbered

WHOLE_SESSION = 750
CENTER, RADIUS = (512, 384), 200


class Squircles(Study):
    name = "squircles"
    authors = "J. Balaguer"
    repository = "jdobalaguer/squircles_parallel"
    commit = "10cc069e75f2facb3c426d1f45cb29902cfb87ba"
    effect = "place"
    omitted = "1770 trials, in 12 files that are not sessions of 750"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        sessions: dict[int, dict[str, Any]] = {}
        with zipfile.ZipFile(paths[0]) as archive:
            for name in sorted(name for name in archive.namelist() if name.endswith(".mat")):
                saved = loadmat(
                    io.BytesIO(archive.read(name)),
                    simplify_cells=True,
                    variable_names=["data", "participant"],
                )
                if saved["data"]["i_trial"] == WHOLE_SESSION:
                    sessions.setdefault(saved["participant"]["subject"], saved["data"])
        return pd.concat(self._person(i, data) for i, data in enumerate(sessions.values(), start=1))

    def _person(self, number: int, data: dict[str, Any]) -> pd.DataFrame:
        shown = np.where(np.arange(len(data["S"])) < data["setsize"][:, None], 1, np.nan)
        angles = np.radians(data["theta"].T.astype(float)) * shown
        # The stored category ignores which button stood for which answer.
        rounder = -np.sign(data["SR"] - 0.5) * (data["respcode"].astype(int) - 2) > 0
        return pd.DataFrame(
            {
                "participant": number,
                "mean": (data["Scat"] * data["Ms"]).round(4) + 0.0,
                "sd": data["Vs"],
            }
            | numbered("item", (data["S"].T - 1) * shown)
            | numbered("x", CENTER[0] + RADIUS * np.sin(angles), 1)
            | numbered("y", CENTER[1] + RADIUS * np.cos(angles), 1)
            | numbered("color", data["C"].T * shown)
            | {"response": rounder.astype(int)}
        )
