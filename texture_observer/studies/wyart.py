"""Five experiments on sequences of 8 Gabors, as Wimmer's laboratory gathered them."""

from pathlib import Path

import pandas as pd

from .base import Study, numbered

EXPERIMENTS = {
    1: "wyart2012",
    2: "cheadle2014_fmri",
    3: "wyart2015_focused",
    4: "cheadle2014_pupil",
    5: "wyart2015_divided",
}
SAME_PEOPLE = {5: 3}
"""The two conditions of 2015 are taken to have had the same 17 people."""


class Wyart(Study):
    name = "wyart"
    authors = "Wyart et al. (2012, 2015) and Cheadle et al. (2014)"
    repository = "wimmerlab/flexbump"
    commit = "b3435b82847e04f38fdd107efb288f3bc8c72676"
    license = "GPL-3.0"
    conditions = ("experiment",)
    effect = "order"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        from matio import load_from_mat  # scipy can't read a MATLAB table

        saved = load_from_mat(str(paths[0]), variable_names=["trl_data"])["trl_data"]
        person = saved.groupby([saved.dataset.replace(SAME_PEOPLE), "sub"], sort=False).ngroup()
        return pd.DataFrame(
            {"participant": person + 1, "experiment": saved.dataset.map(EXPERIMENTS)}
            | numbered("item", saved.filter(regex=r"^dv_\d$").to_numpy())
            | {"response": (saved.resp > 0).astype(int)}
        )
