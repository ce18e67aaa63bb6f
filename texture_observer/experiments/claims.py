"""The two papers' claims, checked against a run of an unchanged preset."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ..analysis import accuracy
from ..design import Design, Trials
from ..observers import Answers
from .result import Tables

HUMAN_RANGE = (0.28, 0.41)
"""Derived from the paper's t values, which imply one or the other end. Not a measurement."""
UNTESTABLE = "can't be tested without the authors' data"

Claim = tuple[str, str, bool | None]
"""The claim with its criterion, our number, and whether it held."""


def check_claims(
    design: Design, trials: Trials, answers: dict[str, Answers], tables: Tables
) -> pd.DataFrame:
    claims: list[Claim] = []
    if design.name == "cain2018":
        claims += _cain(trials, answers, tables["shifts"].set_index("source"))
    elif "unimodal_weights" in tables:
        claims += _bimodal(tables["weights"], tables["unimodal_weights"])
    elif "beta_summary" in tables:
        claims += _ni(tables, "bin" if design.ensemble and design.ensemble.period else "rank")
    verdicts = {True: "held", False: "failed", None: UNTESTABLE}
    rows = [(claim, ours, verdicts[held]) for claim, ours, held in claims]
    return pd.DataFrame(rows, columns=["claim", "ours", "verdict"])


def _cain(trials: Trials, answers: dict[str, Answers], shifts: pd.DataFrame) -> Iterator[Claim]:
    shift, equal = shifts["shift"], trials.count_ratio == 0
    full, cov, lum, area = "texture-full", "texture-cov", "texture-lum", "total-area"
    for name, least in (full, 0.95), (area, 1):
        if name in answers:
            right = accuracy(trials.level[equal], answers[name].probability[equal])
            claim = f"{name} can judge mean size with equal set sizes ({least:.0%} right or more)"
            yield claim, f"{right:.1%} right", right >= least
    if full in answers:
        claim = "texture-full sees the more numerous side as larger (interval above 0)"
        yield claim, f"shift {shift[full]:.3f}", shifts.low[full] > 0
    if "true-mean" in answers:
        claim = "Comparing true means gives no shift (below 0.01)"
        yield claim, f"shift {shift['true-mean']:.3f}", abs(shift["true-mean"]) < 0.01
    if full in answers and cov in answers:
        agreement = np.mean(answers[full].probability == answers[cov].probability)
        claim = "texture-cov makes the same predictions as texture-full (on at least 99% of trials)"
        yield claim, f"{agreement:.1%} of trials", agreement >= 0.99
    for more, less, why in (
        (lum, full, ""),
        (area, full, ""),
        (lum, area, ", as the t values imply"),
    ):
        if more in answers and less in answers:
            ours = f"{shift[more]:.3f} against {shift[less]:.3f}"
            yield f"{more} shifts more than {less}{why}", ours, shift[more] > shift[less]
    for name, claim in {
        full: "shifts like people, t(19) = −1.285",
        area: "shifts more than people, t(19) = −10.553",
        lum: "shifts more than people, t(19) = −13.554",
    }.items():
        if name in answers:
            yield f"{name} {claim}", f"shift {shift[name]:.3f}", None


def _listed(values: Iterable[float], digits: str = ".3f") -> str:
    return ", ".join(format(value, digits) for value in values).replace("-", "−")


def _rising(values: pd.Series) -> bool:
    return bool((np.diff(values) > 0).all())


def _ni(tables: Tables, by: str) -> Iterator[Claim]:
    summary = tables["beta_summary"].set_index("beta")
    contrast = summary[f"contrast_by_{by}"]
    excess = contrast - summary[f"averaging_by_{by}"]
    yield "Accuracy rises with β (0, 0.5, 1)", _listed(summary.accuracy), _rising(summary.accuracy)
    claim = (
        f"Inlying items weigh more than plain averaging gives, at β = 0.5 and 1 (excess by {by})"
    )
    yield claim, _listed(excess[1:], ".3g"), bool((excess[1:] > 0).all())
    claim = f"Robust averaging grows with β (contrast by {by})"
    yield claim, _listed(contrast, ".3g"), _rising(contrast)
    weights = tables["beta_weights"].query("beta == 0 and by == @by").weight
    share = contrast[0.0] / weights.mean()
    claim = (
        f"At β = 0 the weights are about uniform (contrast by {by} within 10% of the mean weight)"
    )
    yield claim, _listed([share], ".1%"), abs(share) < 0.1

    by_sd = tables["beta_accuracy"].groupby(["beta", "sd"]).accuracy.mean()
    if len(by_sd[0.0]) > 1:
        falling = _rising(-by_sd[0.5]) and _rising(-by_sd[1.0])
        ours = f"{_listed(by_sd[0.5])}; {_listed(by_sd[1.0])}"
        yield "Accuracy falls with the SD, at β = 0.5 and 1", ours, falling
        claim = "At β = 0 the SD has no effect on accuracy (within 0.01)"
        yield claim, _listed(by_sd[0.0]), np.ptp(by_sd[0.0]) < 0.01
        by_spread = tables["beta_contrasts"].query("beta == 0.5 and by == @by").dropna(subset="sd")
        claim = f"The contrast by {by} grows with the SD, at β = 0.5"
        yield claim, _listed(by_spread.contrast, ".3g"), _rising(by_spread.contrast)
    yield "The model fits the people of Li et al. and de Gardelle & Summerfield", "", None


def _bimodal(bimodal: pd.DataFrame, unimodal: pd.DataFrame) -> Iterator[Claim]:
    for name, changes in {"efficient": True, "compressive": False, "robust-loss": False}.items():
        one, two = (t[(t.source == name) & (t.by == "bin")].weight for t in (unimodal, bimodal))
        if len(one):
            r = np.corrcoef(one, two)[0, 1]
            claim = "follows the distribution (r < 0.8" if changes else "keeps its shape (r ≥ 0.8"
            claim = f"The profile of {name} {claim} between one mode and two)"
            yield claim, f"r = {r:.2f}", (r < 0.8) == changes
