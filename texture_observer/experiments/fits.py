"""Tables of fits: each person's, the group's parameters, the ranking, and nested tests."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..analysis import Condition, Section
from ..analysis.inference import ALPHA, Mean, holm, likelihood_ratio_p
from ..analysis.section import note_last
from ..fitting import Fit, Recording
from .contest import Contest


@dataclass(frozen=True, eq=False)
class Fits(Section):
    fits: pd.DataFrame
    ranking: pd.DataFrame
    parameters: pd.DataFrame
    likelihood_ratios: pd.DataFrame | None

    @classmethod
    def of(cls, contest: Contest, condition: Condition) -> Self:
        rows = [
            {"participant": person, "observer": own.observer.name}
            | _row(own, contest.fits[own.observer.name][person])
            for person in contest.people
            for own in contest.recordings
        ]
        fits = note_last(pd.DataFrame(rows))
        parameters = pd.DataFrame(
            [row for own in contest.recordings for row in _parameters(contest, own)]
        )
        nested = [
            _likelihood_ratio(contest, own) for own in contest.recordings if own.observer.simpler
        ]
        ratios = pd.DataFrame(nested) if nested else None
        return cls(fits, _ranking(contest, fits), parameters, ratios, condition=condition)


def corrected_over_conditions(sections: list[Fits]) -> list[Fits]:
    """Each observer's likelihood-ratio tests, corrected for the number of conditions."""
    tables = [own.likelihood_ratios for own in sections if own.likelihood_ratios is not None]
    if not tables:
        return sections
    corrected = np.apply_along_axis(holm, 0, [table.p_uncorrected for table in tables])
    return [
        replace(section, likelihood_ratios=table.assign(p=p))
        for section, table, p in zip(sections, tables, corrected, strict=True)
    ]


def _row(recording: Recording, fit: Fit) -> dict[str, Any]:
    row: dict[str, Any] = {
        "log_likelihood": fit.log_likelihood,
        "cv_log_likelihood": fit.cv_log_likelihood,
        "aic": fit.aic,
        "trials": len(fit.outcomes),
        "converged": fit.converged,
    }
    for name, interval in fit.parameters.items():
        row |= interval.columns(name)
    return row | recording.observer.derived(fit.values) | {"note": "; ".join(fit.notes)}


def _parameters(contest: Contest, recording: Recording) -> list[dict[str, Any]]:
    """Each parameter's mean over people, with a t interval that stops at the ends of its range."""
    observer, nuisance = recording.observer, contest.model(recording).parameters
    fits = contest.fits[observer.name].values()
    values = pd.DataFrame([fit.values | observer.derived(fit.values) for fit in fits])
    rows = []
    for name, own in values.items():
        mean, free = Mean.of(own), (observer.free_parameters | nuisance).get(name)
        _, low, high = mean.interval
        if free:
            low, high = np.clip([low, high], free.low, max(free.high, own.max()))
        rows.append(
            {
                "observer": observer.name,
                "parameter": name,
                "mean": mean.value,
                "low": low,
                "high": high,
            }
            | {"median": own.median(), "people": mean.people}
            | {"at_bound": sum(f"{name} is at its bound" in fit.notes for fit in fits)}
            | {"role": "nuisance" if name in nuisance else "own" if free else "derived"}
        )
    return rows


def _ranking(contest: Contest, fits: pd.DataFrame) -> pd.DataFrame:
    """Best first, by held-out log-likelihood, with each one's mean distance from the best.

    Its standard error is over people, and over the displays and training that observers had.
    """
    scores = fits.pivot(index="participant", columns="observer", values="cv_log_likelihood")
    totals = fits.groupby("observer", sort=False)[
        ["log_likelihood", "cv_log_likelihood", "aic"]
    ].sum()
    totals = totals.sort_values("cv_log_likelihood", ascending=False, kind="stable")
    recordings = {own.observer.name: own for own in contest.recordings}
    moved = {name: contest.score_deviations(own) for name, own in recordings.items()}
    best, gaps = totals.index[0], []
    for name in totals.index:
        df = min(recordings[name].variant_df, recordings[best].variant_df)
        chance = Mean(0, np.sqrt(np.mean((moved[best] - moved[name]) ** 2)), df)
        gaps.append(Mean.combined([Mean.of(scores[best] - scores[name]), chance], [1, 1]))
    return totals.assign(
        behind=[gap.value for gap in gaps],
        se=[gap.error for gap in gaps],
        p=[gap.p for gap in gaps],
        beaten=[gap.p < ALPHA for gap in gaps],
        best_for=scores.idxmax(axis=1).value_counts().reindex(totals.index, fill_value=0),
    ).reset_index()


def _likelihood_ratio(contest: Contest, recording: Recording) -> dict[str, Any]:
    observer, fits = recording.observer, contest.fits[recording.observer.name].values()
    assert observer.simpler
    simpler, parameter, value = observer.simpler
    free = observer.free_parameters[parameter]
    statistic = 2 * sum(max(fit.log_likelihood - fit.simpler.log_likelihood, 0) for fit in fits)
    adjusted = sum(fit.simpler.statistic for fit in fits)
    at_boundary = value in (free.low, free.high)
    p = likelihood_ratio_p(adjusted, len(fits), at_boundary)
    return (
        {"observer": observer.name, "simpler": simpler, "parameter": parameter, "value": value}
        | {
            "statistic": statistic,
            "adjusted": adjusted,
            "people": len(fits),
            "at_boundary": at_boundary,
        }
        | {"p": p, "p_uncorrected": p}
    )
