"""A study's main effect, from people's responses or from an observer's fitted to them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...analysis import GROUP, Outcomes, WeightAnalysis, Weights
from ...analysis.groupings import ByRank
from ...responses import Responses
from ...tasks import Task
from ..people import analyze_each

MOST_RANKS = 8
FEWER_RANKS = 4
"""Larger ensembles are shown by quarters, since their single ranks are too noisy."""


def main_effect(effect: str, task: Task, responses: Responses, outcomes: Outcomes) -> pd.DataFrame:
    """`value` at each `x`: a mean over people, with its `se`.

    For "count" it is the share of choices of the first side at each count ratio. Otherwise it is
    the weights of the grouping of that name.
    """
    trials = responses.trials
    if effect == "count":
        ratios = trials.count_ratio.round(6)
        each = pd.Series(outcomes.values).groupby([ratios, responses.labels.participant]).mean()
        return each.groupby(level=0).agg(value="mean", se="sem").reset_index(names="x")
    analysis = next(own for own in task.analyses(trials) if isinstance(own, WeightAnalysis))
    groupings = [
        ByRank(FEWER_RANKS) if isinstance(own, ByRank) and own.count > MOST_RANKS else own
        for own in analysis.groupings
        if own.name == effect
    ]
    if not groupings:  # as when a table was put in place without its positions
        return pd.DataFrame({"x": [], "value": [], "se": []})
    pooled = replace(responses, trials=replace(trials, sds=np.zeros((len(trials), 1))))
    group = analyze_each(replace(analysis, groupings=groupings), pooled, outcomes, jobs=1)[GROUP]
    assert isinstance(group, Weights)
    return group.weights[["center", "weight", "se"]].set_axis(["x", "value", "se"], axis=1)
