"""Work that an observer needn't repeat while a fit asks it about the same trials."""

from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

import numpy as np

from ..design import Trials

MOST_ARRAYS = 256
"""For each set of trials: more than a parameter has points on the finest lattice."""


class Kept:
    """An observer's copies with other parameters share it. Its arrays go when their trials do."""

    def __init__(self) -> None:
        self._arrays: WeakKeyDictionary[Trials, dict[Hashable, np.ndarray]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Nothing is sent to other processes."""
        return Kept, ()

    def get(self, trials: Trials, key: Hashable, work: Callable[[], np.ndarray]) -> np.ndarray:
        """What `work` gives, which must depend on nothing but the trials and the key."""
        arrays = self._arrays.setdefault(trials, {})
        if key not in arrays:
            if len(arrays) >= MOST_ARRAYS:
                arrays.clear()
            arrays[key] = work()
            arrays[key].flags.writeable = False
        return arrays[key]
