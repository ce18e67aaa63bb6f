"""Talluri et al. (2018): the mean direction of two intervals, with or without a choice between."""

from pathlib import Path

import pandas as pd

from .base import Study


class Talluri2018(Study):
    name = "talluri2018"
    authors = "Talluri, Urai, Tsetsos, Usher & Donner (2018)"
    repository = "BharathTalluri/postchoicebias"
    commit = "b6489d95d06eaf8ad0fd12669cb937870d29eb05"
    license = "MIT license"
    conditions = ("condition",)
    effect = "order"
    omitted = "14,434 trials without an estimate, and 1192 on which the person didn't do as told"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        """The trials with an estimate, on which the person chose if and only if told to."""
        saved = pd.read_csv(paths[0]).dropna(subset="estim")
        saved = saved[
            ((saved.condition == 1) & (saved.binchoice != 0))
            | ((saved.condition == 0) & (saved.binchoice == 0))
        ]
        return pd.DataFrame(
            {
                "participant": saved.subj.factorize()[0] + 1,
                "condition": saved.condition.map({1: "choice", 0: "no_choice"}),
                "item_1": saved.x1,
                "item_2": saved.x2,
                "response": saved.estim,
            }
        )
