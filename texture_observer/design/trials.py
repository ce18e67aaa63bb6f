"""Trials: which items, where, in which trial."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError


class TrialError(InputError):
    """A fault in one trial. Whoever knows where that trial is in a file can add the place."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


def require(valid: np.ndarray, problem: str) -> None:
    """Stop at the first trial, on the first axis, in which something isn't valid."""
    if not valid.all():
        raise TrialError(problem, int(np.argwhere(~valid)[0, 0]))


@dataclass(frozen=True, eq=False)
class Trials:
    """Read-only arrays with a row for each trial. What isn't known is None.

    Make them with `make_trials` or `Trials.from_values`, and changed ones with
    ``dataclasses.replace(trials, values=2 * trials.values)``. Indexing picks trials. Of two
    ensembles, the left or first one comes first.

    Attributes
    ----------
    level : (trials,)
        How far the right answer is toward left, first or above.
    values, x, y, extra : (trials, ensembles, items)
        Each item's value and place, and the attribute that isn't judged. Padded with NaN.
    counts, means, sds, images : (trials, ensembles)
    ids, probes, references, conditions, draws, training : (trials,)

    Examples
    --------
    >>> trials = tob.Trials.from_values([[80, 120]], [[40, 50, 60]])
    >>> trials.level, trials.counts
    (array([1.]), array([[2, 3]]))
    """

    level: np.ndarray
    """How far the right answer is toward left, first or above; NaN until it is known."""

    # (trials, ensembles, items), padded with NaN
    values: np.ndarray | None = None
    x: np.ndarray | None = None
    y: np.ndarray | None = None
    extra: np.ndarray | None = None
    """The attribute that isn't judged: an angle, a phase or an identity, by the kind of item."""

    # (trials, ensembles)
    counts: np.ndarray | None = None
    """The set sizes, where two ensembles are compared or one varies in size."""
    means: np.ndarray | None = None
    sds: np.ndarray | None = None
    images: np.ndarray | None = None
    """A user's own files: one for each ensemble, or one that shows both."""

    # (trials,)
    ids: np.ndarray | None = None
    probes: np.ndarray | None = None
    references: np.ndarray | None = None
    conditions: np.ndarray | None = None
    draws: np.ndarray | None = None
    """Trials that show the same values share a draw, and so are not independent."""
    training: np.ndarray = field(default_factory=lambda: np.array(False))

    def __post_init__(self) -> None:
        if not np.ndim(self.training):
            object.__setattr__(self, "training", np.full(len(self), self.training))
        for name, array in self._arrays().items():
            if len(array) != len(self):
                raise InputError(f"{name} has {len(array)} rows, for {len(self)} trials.")
            if not isinstance(array, np.ndarray) or array.flags.writeable or array.base is not None:
                object.__setattr__(self, name, _locked(np.array(array)))

    @classmethod
    def from_values(
        cls, values: ArrayLike, right: ArrayLike | None = None, *, probes: ArrayLike | None = None
    ) -> Self:
        """Trials from item values (n_trials, n_items): one ensemble, or a left and a right one.

        A sequence's items are in order of time. `probes` has a value for each trial.
        """
        try:
            sides = [np.asarray(side, dtype=float) for side in (values, right) if side is not None]
        except ValueError as error:
            raise InputError("values must be numbers. Pad shorter ensembles with NaN.") from error
        for side in sides:
            if side.ndim != 2 or len(side) != len(sides[0]) or not side.size:
                raise InputError(
                    f"values must have the shape (n_trials, n_items), not {side.shape}."
                )
            if np.isinf(side).any() or np.isnan(side).all(axis=1).any():
                raise InputError("every trial needs at least one item, and finite values.")
            limits.check_items(*side.shape)
        stacked = stack_padded([side[:, None] for side in sides], axis=1)
        first = np.argsort(np.isnan(stacked), axis=2, kind="stable")
        stacked = np.take_along_axis(stacked, first, axis=2)
        if right is None:
            probes = None if probes is None else np.ravel(np.asarray(probes, float))
            return cls(np.full(len(stacked), np.nan), stacked, probes=probes).numbered()
        counts, means = np.isfinite(stacked).sum(axis=2), np.nanmean(stacked, axis=2)
        sizes = means if np.nanmin(stacked) >= 0 and means.all() else np.nan * means
        level = np.log2(sizes[:, 0] / sizes[:, 1])
        return cls(level, stacked, counts=counts, means=means).numbered()

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join trials. What some parts don't have, the whole doesn't have."""
        arrays = [part._arrays() for part in parts]
        joined = {}
        for name in set(arrays[0]).intersection(*arrays):
            own = [part[name] for part in arrays]
            joined[name] = _locked(stack_padded(own) if own[0].ndim == 3 else np.concatenate(own))
        return cls(**joined)

    def __len__(self) -> int:
        return len(self.level)

    def __getitem__(self, rows: np.ndarray | slice | list[int]) -> Self:
        return type(self)(**{name: _locked(array[rows]) for name, array in self._arrays().items()})

    def __repr__(self) -> str:
        return f"<{len(self)} trials with {', '.join(self._arrays())}>"

    def numbered(self) -> Self:
        return replace(self, ids=np.arange(1, len(self) + 1))

    def without_items(self) -> Self:
        """A light copy, for work that needs only each trial's condition."""
        return replace(self, values=None, x=None, y=None, extra=None, images=None)

    def mirrored(self) -> Self:
        """The same ensembles on each other's sides, not flipped."""
        sides = {name: array[:, ::-1] for name, array in self._arrays().items() if array.ndim > 1}
        return replace(self, level=0.0 - self.level, **sides)

    @property
    def table(self) -> pd.DataFrame:
        """A copy of all but the items, under the names that trials.csv has."""
        columns = {"trial": self.ids, "level": None if np.isnan(self.level).all() else self.level}
        described = {"n": self.counts, "mean": self.means, "sd": self.sds, "image": self.images}
        for name, array in described.items():
            if array is not None:
                alone = "set_size" if name == "n" else name
                names = [f"left_{name}", f"right_{name}"] if array.shape[1] == 2 else [alone]
                columns |= dict(zip(names, array.T, strict=True))
        if self.draws is not None or self.training.any():
            columns |= {"draw": self.draws, "training": self.training}
        columns |= {
            "probe": self.probes,
            "reference": self.references,
            "condition": self.conditions,
        }
        known = {name: array for name, array in columns.items() if array is not None}
        return pd.DataFrame(known, index=range(len(self)))

    @property
    def count_ratio(self) -> np.ndarray:
        """log2(left count / right count), or 0 where there are no two counts."""
        if self.counts is None or self.counts.shape[1] == 1:
            return np.zeros(len(self))
        return np.log2(self.counts[:, 0] / self.counts[:, 1])

    def types(self) -> dict[str, np.ndarray]:
        """The rows of each type of trial: set sizes ('6&12') and SDs, within each condition."""
        if self.conditions is None:
            return self._stimulus_types()
        types = {}
        for name in pd.unique(self.conditions):
            rows = np.flatnonzero(self.conditions == name)
            inner = self.without_items()[rows]._stimulus_types()
            if self.counts is None or len(inner) == 1:
                types[name] = rows
            else:  # 4&8 and 8&4 have opposite PSEs, and together would look like a shallow curve
                types |= {f"{name}, {sizes}": rows[own] for sizes, own in inner.items()}
        return types

    def _stimulus_types(self) -> dict[str, np.ndarray]:
        if self.counts is not None and self.counts.shape[1] == 2:
            factors = {"{}&{}": self.counts}
        else:
            given = {"{:g} items": self.counts, "SD {:g}": self.sds}
            factors = {name: array for name, array in given.items() if array is not None}
        if not factors:
            return {"all": np.arange(len(self))}
        kinds, name = np.hstack(list(factors.values())), ", ".join(factors)
        groups = pd.DataFrame(kinds).groupby(list(range(kinds.shape[1]))).indices
        return {name.format(*kinds[rows[0]]): rows for _, rows in sorted(groups.items())}

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {own.name: getattr(self, own.name) for own in fields(self)}
        return {name: array for name, array in arrays.items() if array is not None}


def stack_padded(arrays: Sequence[np.ndarray], axis: int = 0) -> np.ndarray:
    """Concatenate arrays (trials, ensembles, items), padding the items with NaN."""
    width = max(array.shape[2] for array in arrays)
    padding = ([(0, 0), (0, 0), (0, width - array.shape[2])] for array in arrays)
    padded = [np.pad(a, p, constant_values=np.nan) for a, p in zip(arrays, padding, strict=True)]
    return np.concatenate(padded, axis=axis)


def _locked(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
