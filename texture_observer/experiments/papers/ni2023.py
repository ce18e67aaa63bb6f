"""Ni & Stocker (2023): its model figures, its bimodal test, and its claims."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...analysis import Outcomes, Section, WeightAnalysis, Weights
from ...design import Design, Trials
from ...fitting import record
from ...observers import EfficientObserver, Observer
from ...observers.base import StandardObserver
from ...tasks import make_trials, task_of
from ..fits import Fits
from ..observing import Session, trained_observers
from .base import Claim, Claims, Paper, Run

BETAS = (0.0, 0.5, 1.0)
FIGURE_6 = "degardelle2011-color"
"""The only design for which the paper makes its claims about β."""
PRESETS = (FIGURE_6, "degardelle2011-shape", "li2017", "ni2025", "orientation")
"""Those on which the claims are tried."""


@dataclass(frozen=True, eq=False)
class Adaptation(Section):
    """Figure 2A, and Figure 6: no, half and full adaptation at the same noise."""

    encoding: pd.DataFrame
    beta_accuracy: pd.DataFrame
    beta_weights: pd.DataFrame
    beta_contrasts: pd.DataFrame
    beta_summary: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Unimodal(Section):
    """The same observers' weights when one Normal, of the same mean and SD, replaces the modes."""

    unimodal_weights: pd.DataFrame


@dataclass(frozen=True, eq=False)
class OtherVariances(Section):
    """Each observer's accuracy, at its median fit, for half and twice the experiment's one SD."""

    simulated_accuracy: pd.DataFrame


class NiAndStocker(Paper):
    def after_run(self, run: Run) -> Iterator[Section]:
        design, trials = run.session.task.design, run.session.trials
        observers = [recording.observer for recording in run.session.recordings]
        efficient = next((own for own in observers if type(own) is EfficientObserver), None)
        claims: list[Claim] = []
        if efficient and design.ensemble:
            sections = _by_beta(efficient, trials, run.link).tables().values()
            yield (adaptation := Adaptation(_encoding(efficient), *sections))
        if (
            design.ensemble
            and design.ensemble.sds
            and len(design.ensemble.modes) > 1
            and not design.ensemble.relative
        ):
            yield (unimodal := _unimodal(design, observers, run))
            claims = list(_bimodal_claims(run.section(Weights).weights, unimodal.unimodal_weights))
            if run.is_preset and claims:
                yield Claims.of(claims)
        elif efficient and run.is_preset and design.name in PRESETS:
            claims = list(_adaptation_claims(efficient, adaptation, run.link))
            yield Claims.of(claims, extension=design.name != FIGURE_6)

    def after_compare(
        self, observers: Sequence[Observer], trials: Trials, fits: Sequence[Fits], link: str
    ) -> Iterator[Section]:
        ensemble = observers[0].design.ensemble
        fitted = [observer for observer in observers if observer.free_parameters]
        if not (ensemble and ensemble.sds and any(isinstance(o, StandardObserver) for o in fitted)):
            return
        if not len(ensemble.sds) == len(np.unique(trials.table.sd)) == 1 or not any(ensemble.means):
            return
        widest = 1 if ensemble.relative else np.ptp(ensemble.limits)
        sds = np.minimum(ensemble.sds[0] * np.array([0.5, 1, 2]), widest)
        changes = {
            "ensemble.sds": sds.tolist(),
            "ensemble.trials": 2400,
            "ensemble.standardize": False,
        }
        others = make_trials(observers[0].design.replace(changes))
        for section in fits:
            parts = {}
            for observer in fitted:
                own = section.parameters[section.parameters.observer == observer.name]
                medians = dict(zip(own.parameter, own["median"], strict=True))
                outcomes = Outcomes(_probabilities(observer, others, medians))
                parts[observer.name] = _weight_analysis(observer, others, link).of(others, outcomes)
            accuracy = Weights.stack(parts, "source").tables()["accuracy"]
            yield OtherVariances(accuracy, condition=section.condition)


def _probabilities(observer: Observer, trials: Trials, values: dict[str, float]) -> np.ndarray:
    free = observer.free_parameters.items()
    own = {name: round(values[name]) if p.kind == "count" else values[name] for name, p in free}
    (recording,) = record([observer.with_parameters(**own)], trials, most_settings=1)
    evidence = recording.evidence.at(0, {name: own[name] for name in recording.evidence.continuous})
    return recording.model().outcomes(evidence, values, np.random.default_rng(0))


def _encoding(observer: EfficientObserver) -> pd.DataFrame:
    """The prior, and the likelihoods of measurements near and far from the boundary."""
    s, encoded = observer.stimuli, observer.encoding()
    stimuli = np.array([-0.2, 0, 0.1]) * observer.feature.span
    likelihoods = observer.likelihood(np.interp(stimuli, s, encoded))
    columns = {f"likelihood_at_{at:g}": row for at, row in zip(stimuli, likelihoods, strict=True)}
    return pd.DataFrame({"offset": s, "prior": observer.prior(), "encoding": encoded, **columns})


def _weight_analysis(observer: Observer, trials: Trials, link: str) -> WeightAnalysis:
    analyses = observer.task.analyses(replace(trials, x=None, y=None), link)
    return next(own for own in analyses if isinstance(own, WeightAnalysis))


def _by_beta(observer: EfficientObserver, trials: Trials, link: str) -> Weights:
    analysis = _weight_analysis(observer, trials, link)
    outcomes = {b: Outcomes(observer.with_parameters(beta=b).predict(trials)) for b in BETAS}
    return Weights.stack({b: analysis.of(trials, own) for b, own in outcomes.items()}, "beta")


def _unimodal(design: Design, observers: list[Observer], run: Run) -> Unimodal:
    assert design.ensemble and design.ensemble.sds
    sds = np.hypot(design.ensemble.sds, np.std(design.ensemble.modes)).tolist()
    control = task_of(design.replace({"ensemble.modes": [0], "ensemble.sds": sds}))
    models = trained_observers(control.design, observers, run.device, run.jobs)
    sections = Session.of(control, models, control.trials()).analyze(run.link)
    return Unimodal(next(own for own in sections if isinstance(own, Weights)).weights)


def _listed(values: Iterable[float], digits: str = ".3f") -> str:
    return ", ".join(format(value, digits) for value in values).replace("-", "−")


def _rising(values: pd.Series) -> bool:
    return bool((np.diff(values) > 0).all())


def _adaptation_claims(
    observer: EfficientObserver, found: Adaptation, link: str
) -> Iterator[Claim]:
    by = "bin" if observer.feature.period else "rank"
    summary = found.beta_summary.set_index("beta")
    contrast, excess = summary[f"contrast_by_{by}"], summary[f"excess_by_{by}"][1:]
    claim = "Accuracy rises with β (0, 0.5, 1)"
    yield Claim(claim, _listed(summary.accuracy), _rising(summary.accuracy))
    claim = (
        f"Inlying items weigh more than plain averaging gives, at β = 0.5 and 1 (excess by {by})"
    )
    yield Claim(claim, _listed(excess, ".3g"), bool((excess > 0).all()))
    claim = f"Robust averaging grows with β (contrast by {by})"
    yield Claim(claim, _listed(contrast, ".3g"), _rising(contrast))
    share = contrast[0.0] / found.beta_weights.query("beta == 0 and by == @by").weight.mean()
    claim = (
        f"At β = 0 the weights are about uniform (contrast by {by} within 10% of the mean weight)"
    )
    yield Claim(claim, _listed([share], ".1%"), abs(share) < 0.1)
    if len({cell.sd for cell in observer.categories.cells}) > 1:
        yield from _variance_claims(observer, link)
        by_sd = found.beta_contrasts.query("beta == 0.5 and by == @by").dropna(subset="sd").contrast
        claim = f"The contrast by {by} grows with the SD, at β = 0.5"
        yield Claim(claim, _listed(by_sd, ".3g"), _rising(by_sd))
    claim = "The model fits the people of Li et al. and de Gardelle & Summerfield"
    yield Claim(claim, "not fitted, though Li et al.'s data are public", None)


def _variance_claims(observer: EfficientObserver, link: str) -> Iterator[Claim]:
    """The paper's ensembles are standardized. Otherwise the SD blurs the mean itself."""
    trials = make_trials(observer.design.replace({"ensemble.standardize": True}))
    by_sd = (
        _by_beta(observer, trials, link)
        .tables()["accuracy"]
        .groupby(["beta", "sd"])
        .accuracy.mean()
    )
    yield Claim(
        "Accuracy falls with the SD, at β = 0.5 and 1 (standardized draws)",
        f"{_listed(by_sd[0.5])}; {_listed(by_sd[1.0])}",
        _rising(-by_sd[0.5]) and _rising(-by_sd[1.0]),
    )
    claim = "At β = 0 the SD has no effect on accuracy (standardized draws, within 0.01)"
    yield Claim(claim, _listed(by_sd[0.0]), np.ptp(by_sd[0.0]) < 0.01)


def _bimodal_claims(bimodal: pd.DataFrame, unimodal: pd.DataFrame) -> Iterator[Claim]:
    for name, changes in {"efficient": True, "compressive": False, "robust-loss": False}.items():
        one, two = (t[(t.source == name) & (t.by == "bin")].weight for t in (unimodal, bimodal))
        if len(one):
            r = np.corrcoef(one, two)[0, 1]
            claim = "follows the distribution (r < 0.8" if changes else "keeps its shape (r ≥ 0.8"
            claim = f"The profile of {name} {claim} between one mode and two)"
            yield Claim(claim, f"r = {r:.2f}", (r < 0.8) == changes)
