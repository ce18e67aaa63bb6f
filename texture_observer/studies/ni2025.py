"""Ni & Stocker (2025): 12 orientations, at five intervals from the reference."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

from .base import Study, numbered

INTERVALS = ("-900..-450", "-450..0", "0", "0..450", "450..900")


class Ni2025(Study):
    name = "ni2025"
    authors = "L. Ni & A. Stocker (2025)"
    repository = "cpc-lab-stocker/ensemble-perception-dynamics-2025"
    commit = "02d2dc1b4bc94445d0b7dc50729f9c4e17b72c89"
    conditions = ("isi_ms",)
    effect = "bin"

    def convert(self, paths: list[Path]) -> pd.DataFrame:
        data, blocks = loadmat(str(paths[0]), simplify_cells=True)["dat"], []
        for person, interval in np.ndindex(data["resp"].shape[::-1]):
            items, (mean, sd), responses = (
                data[k][interval, person] for k in ("smSet", "cnd", "resp")
            )
            labels = {"participant": f"p{person + 1}", "isi_ms": INTERVALS[interval]}
            described = {"mean": mean, "sd": sd, "response": responses[0]}
            blocks.append(pd.DataFrame(labels | described | numbered("item", items.T, 2)))
        return pd.concat(blocks)
