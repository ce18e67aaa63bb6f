"""The likelihood of one person's responses, as a function of every continuous parameter."""

import math
from itertools import product

import numpy as np

from ..analysis.maximize import Bounds, Maxima, maximize
from ..observers import Parameter
from .evidence import Evidence, Values
from .lattice import Lattice
from .response_model import Prior, ResponseModel, Terms

LOG_STEP = 0.6
LEAST_STEPS = {"log": 10, "linear": 6, "fraction": 6}
SIGNED_STEPS = 64
"""For a lone parameter of either sign, whose range is wide beside the values that people have."""
LOG_PRIOR_SD = 1.5
"""Within folds, about the default of every parameter that is fitted on a log scale."""
TOLERANCE = 1e-5
MOST_VALUES = 2**18
"""Of fits × cells, at a time."""
HOPELESS = 0.05
"""A starting point this far behind the best, in log-likelihood a trial, is not tried."""
STEP = 1e-5
"""For curvatures by differences."""
RATIOS = (0.2, 5)
"""The true curvature is trusted between these multiples of the information."""
SCANNED = {"log": (0.1, 0.35, 0.6, 0.85), "linear": (0.2, 0.4, 0.5, 0.6, 0.8)}
"""The places in each parameter's range at which starting points are looked for."""


class Likelihood:
    """At one `setting` of the observer's counts. Parameters are rows, on their fitted scales.

    Cells are given by their `stimulus`, which indexes the evidence, and their `responses`.
    """

    def __init__(
        self,
        evidence: Evidence,
        setting: int,
        model: ResponseModel,
        stimulus: np.ndarray,
        responses: np.ndarray,
        fineness: int,
    ) -> None:
        self.evidence, self.setting, self.model = evidence, setting, model
        self.stimulus, self.responses = stimulus, responses
        self.parameters = evidence.continuous | model.parameters
        self.own = own = len(evidence.continuous)
        ranges = [(p.to_fitted(p.low), p.to_fitted(p.high)) for p in self.parameters.values()]
        self.low, self.high = np.array(ranges).T
        steps = fineness * np.array([_steps(p, own) for p in evidence.continuous.values()], int)
        self.lattice = Lattice(self.evidence_at, self.low[:own], self.high[:own], steps)
        priors = [
            model.priors.get(name)
            or Prior(p.to_fitted(p.default), LOG_PRIOR_SD if p.kind == "log" else np.inf)
            for name, p in self.parameters.items()
        ]
        self.prior_mean, self.prior_sd = np.array(priors).T

    def values(self, theta: np.ndarray) -> Values:
        """The first parameters, by name and on their own scales."""
        pairs = zip(self.parameters.items(), theta, strict=False)
        return {name: parameter.from_fitted(fitted) for (name, parameter), fitted in pairs}

    def terms(self, theta: np.ndarray) -> Terms:
        evidence, slopes = self.lattice(theta[:, : self.own])
        return self.model.terms(evidence, slopes, theta[:, self.own :], self.responses)

    def exact(self, theta: np.ndarray) -> np.ndarray:
        """Each cell's log-likelihood, without interpolation."""
        return self.model.scores(self.evidence_at(theta), self.values(theta), self.responses)

    def evidence_at(self, theta: np.ndarray) -> np.ndarray:
        """Each cell's, from the observer itself."""
        return self.evidence.at(self.setting, self.values(theta[: self.own]))[self.stimulus]

    def starts(self, counts: np.ndarray) -> np.ndarray:
        """For each of the model's starts, the best points of a coarse scan of the observer's."""
        kinds = zip(self.evidence.continuous.values(), self.lattice.steps, strict=True)
        scanned = [
            np.rint(np.multiply(SCANNED.get(p.kind, SCANNED["log"]), steps)) for p, steps in kinds
        ]
        nodes, starts = [np.array(node, int) for node in product(*scanned)], []
        places = np.array(list(np.ndindex(*map(len, scanned))))
        for start in {}, *self.model.starts:
            free = self.model.parameters.items()
            values = {name: min(max(start.get(name, p.default), p.low), p.high) for name, p in free}
            nuisance = [p.to_fitted(values[name]) for name, p in free]
            scores = [
                self.model.scores(self.lattice.at(n), values, self.responses) @ counts
                for n in nodes
            ]
            for best in _promising(np.array(scores) / counts.sum(), places, self.own):
                starts.append(np.r_[self.lattice.point(nodes[best]), nuisance])
        return np.array(starts)

    def maximize(
        self,
        start: np.ndarray,
        counts: np.ndarray,
        with_prior: bool = False,
        bounds: Bounds | None = None,
        tolerance: float = TOLERANCE,
        correction: np.ndarray | None = None,
    ) -> Maxima:
        """From each row of `start`, with `counts` of each cell's trials: a row each, or one.

        `correction` is what `correction_at` gave for a maximum that these are near.
        """

        def objective(theta: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
            own = (
                np.broadcast_to(counts, (len(rows), len(counts)))
                if counts.ndim == 1
                else counts[rows]
            )
            value, gradient, curvature = self._objective(theta, own, with_prior)
            return (
                value,
                gradient,
                curvature if correction is None else correction.T @ curvature @ correction,
            )

        return maximize(objective, start, bounds or (self.low, self.high), tolerance)

    def correction_at(self, peak: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The matrix A for which Aᵀ·information·A is the true curvature at a maximum, with priors.

        Steps by the information alone close a fixed share of the gap, and these nearly all of it.
        """
        free = np.flatnonzero((self.low + STEP < peak) & (peak < self.high - STEP))
        theta = peak + STEP * np.vstack([0 * peak, np.eye(len(peak))[free]])
        _, gradients, curvatures = self._objective(
            theta, np.broadcast_to(counts, (len(theta), len(counts))), True
        )
        true = (gradients[0] - gradients[1:])[:, free] / STEP
        # In units where the information is the identity, with the free parameters first, only their
        # block changes. So a ridge toward a parameter that is at its bound stays as it is.
        order = np.r_[free, np.setdiff1d(np.arange(len(peak)), free)]
        expected, own = curvatures[0][np.ix_(order, order)], slice(len(free))
        root = np.linalg.cholesky(expected + 1e-6 * np.diag(1e-3 + np.diag(expected)))
        whiten, stretch = np.linalg.inv(root), np.eye(len(peak))
        ratios, axes = np.linalg.eigh(whiten[own, own] @ (true + true.T) / 2 @ whiten[own, own].T)
        stretch[own, own] = (axes * np.sqrt(ratios.clip(*RATIOS))) @ axes.T
        correction = np.empty_like(stretch)
        correction[np.ix_(order, order)] = whiten.T @ stretch @ root.T
        return correction

    def weighted_scores(self, theta: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each row's log-likelihood of the few cells to which its row of `weights` gives any."""
        fit, cell = np.nonzero(weights)
        evidence = self.lattice(theta[:, : self.own])[0]
        evidence = evidence[fit % len(evidence), cell][:, None]
        no_slopes = np.empty((len(fit), 0, *evidence.shape[1:]))
        terms = self.model.terms(
            evidence, no_slopes, theta[fit, self.own :], self.responses[cell, None]
        )
        return np.bincount(fit, weights[fit, cell] * terms.log_likelihood[:, 0], len(theta))

    def _objective(
        self, theta: np.ndarray, counts: np.ndarray, with_prior: bool
    ) -> tuple[np.ndarray, ...]:
        """Values, gradients and information. Folds set out from one point, which is scored once."""
        if len(theta) > 1 and counts.size > MOST_VALUES:
            halves = zip(np.array_split(theta, 2), np.array_split(counts, 2), strict=True)
            return tuple(
                map(
                    np.concatenate,
                    zip(*(self._objective(*own, with_prior) for own in halves), strict=True),
                )
            )
        terms = self.terms(theta[:1] if (theta == theta[0]).all() else theta)
        precision, away = with_prior / self.prior_sd**2, theta - self.prior_mean
        value = np.vecdot(counts, terms.log_likelihood) - away**2 @ precision / 2
        gradient = (terms.jacobian @ (counts * terms.residual)[..., None])[
            ..., 0
        ] - away * precision
        return value, gradient, information(terms, counts) + np.diag(precision)

    def holding(self, index: np.ndarray, value: np.ndarray) -> Bounds:
        """Bounds that hold one parameter of each row at a value."""
        held = np.arange(len(self.low)) == index[:, None]
        return np.where(held, value[:, None], self.low), np.where(held, value[:, None], self.high)


def _promising(scores: np.ndarray, places: np.ndarray, dimensions: int) -> list[int]:
    """The best points of a grid, and then the best that are apart, and may be on other hills."""
    order = np.argsort(scores)[::-1].tolist()
    apart = order[:1]
    for point in order:
        hopeful = scores[point] > scores.max() - HOPELESS
        if hopeful and abs(places[apart] - places[point]).max(axis=1, initial=0).min() > 1:
            apart.append(point)
    return list(dict.fromkeys(order[:dimensions] + apart[: 2 * dimensions or 1]))


def _steps(parameter: Parameter, dimensions: int) -> int:
    """Of the lattice, over the parameter's range."""
    if parameter.kind == "log":
        return max(
            math.ceil(math.log(parameter.high / parameter.low) / LOG_STEP), LEAST_STEPS["log"]
        )
    return max(
        SIGNED_STEPS // dimensions**2 * (parameter.kind == "linear"), LEAST_STEPS[parameter.kind]
    )


def information(terms: Terms, counts: np.ndarray) -> np.ndarray:
    """The Fisher information (fits, parameters, parameters)."""
    return (terms.jacobian * (counts * terms.precision)[:, None]) @ terms.jacobian.mT
