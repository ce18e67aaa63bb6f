"""The kinds of response: how each is read and written, and what shows that one is of no use."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betainc, gammaln, stdtr, xlogy

from ..analysis import accuracy
from ..design import Trials
from ..design.feature import Feature
from ..errors import InputError
from ..files import Table

SURELY = 0.005
"""The p value below which a person's responses count as running the wrong way."""
MANY_VALUES = 6
"""A column with this many different numbers holds settings rather than keys."""
LEAST_TRIALS = 10


class Response(ABC):
    @abstractmethod
    def read(self, table: Table, name: str, meanings: dict[str, float]) -> np.ndarray:
        """Those in a column. `meanings` has the choice that each key stands for."""

    @abstractmethod
    def coded(self, responses: np.ndarray) -> np.ndarray:
        """As analyses and fits take them, from how users give them. Refuses any that can't be."""

    @abstractmethod
    def written(self, coded: np.ndarray) -> np.ndarray:
        """As a response file has them."""

    @abstractmethod
    def correct(self, level: np.ndarray) -> np.ndarray:
        """The right response at each level, as a file has it."""

    @abstractmethod
    def predicted(self, decision: np.ndarray, probability: np.ndarray) -> tuple[str, np.ndarray]:
        """What an observer with these answers is expected to do, and the name of that."""

    @abstractmethod
    def constant(self, response: float) -> str:
        """Why someone who always gave this response is left out."""

    @abstractmethod
    def backward(self, trials: Trials, coded: np.ndarray) -> str:
        """Why someone is left out, if their responses surely fall with the level. Else nothing."""

    @abstractmethod
    def log_chance(self, trials: Trials, coded: np.ndarray, stimulus: np.ndarray | None) -> float:
        """The most that any person could have of giving these very responses.

        If each trial's `stimulus` is given, those to one stimulus may have come in any order.
        """


@dataclass(frozen=True)
class Choice(Response):
    words: tuple[str, str]
    """For a choice of 1, and of 0."""

    def read(self, table: Table, name: str, meanings: dict[str, float]) -> np.ndarray:
        (one, other), keys = self.words, pd.Series(table.literals(name))
        choices = keys.map(meanings).to_numpy(float)
        fix = (
            f"Say which key is which, with --map keys.{one}=KEY --map keys.{other}=KEY, or leave "
            "such rows out with --map keys.ignore=KEY."
        )
        if np.isfinite(table.any_numbers(name)).all() and keys.nunique() >= MANY_VALUES:
            fix = "These look like adjustments. If so, give a design with [adjustment]."
        table.require(np.isfinite(choices), name, f"is neither {one} nor {other}. {fix}")
        return choices

    def coded(self, responses: np.ndarray) -> np.ndarray:
        if not np.isin(responses, (0, 1)).all():
            raise InputError("choices must be 0 or 1. Adjustments need a design with [adjustment].")
        return responses

    def written(self, coded: np.ndarray) -> np.ndarray:
        return np.where(coded, *self.words)

    def correct(self, level: np.ndarray) -> np.ndarray:
        return np.select([level > 0, level < 0], self.words, "either")

    def predicted(self, decision: np.ndarray, probability: np.ndarray) -> tuple[str, np.ndarray]:
        return "probability", probability

    def constant(self, response: float) -> str:
        return f"no PSE: always chose {self.words[0 if response else 1]}"

    def backward(self, trials: Trials, coded: np.ndarray) -> str:
        """Significantly below chance, and not just by a strong bias."""
        count = np.count_nonzero(trials.level)
        right = np.sum((trials.level != 0) & ((trials.level > 0) == (coded == 1)))
        if right == count or betainc(count - right, right + 1, 0.5) >= SURELY:
            return ""
        predictors = np.c_[trials.level, trials.count_ratio]
        predictors = predictors - predictors.mean(axis=0)
        if np.linalg.lstsq(predictors, coded - coded.mean())[0][0] >= -1e-9:
            return ""
        one, other = self.words
        return (
            f"only {accuracy(trials.level, coded):.0%} right, far below chance. Are the keys for "
            f"{one} and {other} swapped? If so, exchange them with --map keys.{one}=…"
        )

    def log_chance(self, trials: Trials, coded: np.ndarray, stimulus: np.ndarray | None) -> float:
        """That of the best curve that rises with the level."""
        from scipy.optimize import isotonic_regression

        choices, total = pd.Series(coded), 0.0
        for _, curve in choices.groupby(trials.count_ratio):
            k, n = _tally(curve, trials.level[curve.index].round(2))
            p = np.clip(isotonic_regression(k / n, weights=n).x, 0, 1)
            total += np.sum(xlogy(k, p) + xlogy(n - k, 1 - p))
        if stimulus is not None:
            k, n = _tally(choices, stimulus)
            total += np.sum(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
        return float(total)


@dataclass(frozen=True)
class Setting(Response):
    """The value that a person set. Coded, it is that value ⊖ the center of the range."""

    feature: Feature

    def read(self, table: Table, name: str, meanings: dict[str, float]) -> np.ndarray:
        numbers, keys = table.any_numbers(name), set(table.literals(name))
        two_keys = len(keys) == 2 and len(table) >= LEAST_TRIALS
        if two_keys or keys == {"0", "1"} or np.isnan(numbers).all():
            raise InputError(
                f"{table.path}: column '{table.column(name)[1]}' holds choices, such as "
                f"{table.text(name).iloc[0][:20]!r}, and the design asks for the value that was "
                "set. Use a design with [ensemble] or [probe], or --map response=COLUMN."
            )
        values, feature = table.numbers(name), self.feature
        table.require(
            ~feature.outside(values),
            name,
            f"is outside the design's range of {feature.low:g} to {feature.high:g}. Give settings "
            "in its units, or widen the range. A code for no response needs --map "
            "keys.ignore=CODE.",
        )
        if (
            feature.period
            and feature.period > 30
            and len(table) >= 50
            and abs(values).max() < 2 * np.pi + 0.01
        ):
            raise InputError(
                f"{table.path}: the responses seem to be radians. Give them in degrees."
            )
        return values

    def coded(self, responses: np.ndarray) -> np.ndarray:
        if not np.isfinite(responses).all() or set(responses[:1000]) == {0, 1}:
            raise InputError(
                "an adjustment needs the value that was set on each trial, not choices."
            )
        self.feature.require_inside(responses, "a response")
        return self.feature.difference(responses, self.feature.center)

    def written(self, coded: np.ndarray) -> np.ndarray:
        return self.feature.moved(self.feature.center, self.feature.wrapped(coded)).round(9)

    def correct(self, level: np.ndarray) -> np.ndarray:
        return self.written(level)

    def predicted(self, decision: np.ndarray, probability: np.ndarray) -> tuple[str, np.ndarray]:
        return "response", self.written(decision)

    def constant(self, response: float) -> str:
        return f"always set {response:g}"

    def backward(self, trials: Trials, coded: np.ndarray) -> str:
        """Their errors are surely smaller if the scale is turned round."""
        level = trials.level - (0 if self.feature.period else trials.level.mean())
        coded = coded - (0 if self.feature.period else coded.mean())
        gain = abs(self.feature.wrapped(coded - level)) - abs(self.feature.wrapped(coded + level))
        if len(gain) < LEAST_TRIALS or not gain.std():
            return ""
        t = gain.mean() / gain.std(ddof=1) * np.sqrt(len(gain))
        surely = stdtr(len(gain) - 1, -t) < SURELY
        return "the settings fall as the mean rises. Is their sign reversed?" * bool(surely)

    def log_chance(self, trials: Trials, coded: np.ndarray, stimulus: np.ndarray | None) -> float:
        """That of someone who makes each error, or each setting, just as often as it occurs."""
        errors = self.feature.wrapped(coded - trials.level)
        counts = (np.unique(own.round(3), return_counts=True)[1] for own in (errors, coded))
        total = max(xlogy(own, own / len(coded)).sum() for own in counts)
        if stimulus is not None:
            total += gammaln(np.unique(stimulus, return_counts=True)[1] + 1).sum()
        return float(total)


def _tally(choices: pd.Series, groups: np.ndarray) -> np.ndarray:
    """The choices of 1 in each group, and its trials."""
    return choices.groupby(groups).agg(["sum", "size"]).to_numpy().T
