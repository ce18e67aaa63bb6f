"""Statistics of image files, saved for NumPy, MATLAB or a spreadsheet."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..features import FileStatistics
from ..files import staged_file, write_table


def check_statistics_path(path: Path) -> None:
    if path.suffix.lower() not in (".npz", ".mat", ".csv"):
        raise InputError(f"{path}: statistics are saved as .npz, .mat or .csv. Use one of these.")


def write_statistics(measured: FileStatistics, path: str | Path) -> None:
    """.npz and .mat hold each family, `vector` and `names`; .csv has a row for each image."""
    path, statistics = Path(path), measured.statistics
    check_statistics_path(path)
    labels = {"image": list(map(str, measured.paths)), "note": measured.notes}
    settings = asdict(measured.pyramid) | {"version": version("texture-observer")}
    with staged_file(path, measured.inputs) as stage:
        if path.suffix.lower() == ".csv":
            entries = pd.DataFrame(statistics.entries, columns=statistics.entry_names)
            write_table(pd.concat([pd.DataFrame(labels), entries], axis=1), stage)
            return
        texts: dict[str, Any] = labels | {"names": statistics.names}
        arrays: dict[str, Any] = {**statistics, "vector": statistics.vector, **settings}
        with stage.open("wb") as file:
            if path.suffix.lower() == ".npz":
                np.savez(file, **arrays, **texts)
            else:
                from scipy.io import savemat

                savemat(file, arrays | {name: np.array(t, object) for name, t in texts.items()})
