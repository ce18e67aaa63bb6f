"""A synthesis, and how near it came."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Synthesis:
    """What `synthesize` and `synthesize_trial` give.

    Attributes
    ----------
    image : uint8 array
        (H, W), or (H, W, 3) of a colored display, as it is saved.
    errors : DataFrame
        Each `family`, whether it was `matched`, and its `error` in the saved image: its root summed
        squares, over that of a shuffle of the original's pixels. A shuffle keeps `pixelStats`,
        whose error is over the original's own values instead.
    notes : list of str
        How the original was reduced or cropped, and a warning if the search did not converge.
    converged : bool
        Whether every matched family's error is within the tolerance.

    Examples
    --------
    >>> made = tob.synthesize(np.eye(32), scales=2, steps=1)
    >>> made.converged, list(made.errors)
    (False, ['family', 'matched', 'error'])
    """

    image: np.ndarray
    errors: "pd.DataFrame"
    notes: list[str]
    converged: bool
