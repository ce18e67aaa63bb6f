"""Statistics of image files, saved for NumPy, MATLAB or a spreadsheet."""

import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..features import FileStatistics
from ..files import check_replaceable, staged_file, write_table
from ..statistics import FAMILIES


def check_statistics_path(path: Path, inputs: Sequence[Path] = (), replace: bool = False) -> None:
    if path.suffix.lower() not in (".npz", ".mat", ".csv"):
        raise InputError(f"{path}: statistics are saved as .npz, .mat or .csv. Use one of these.")
    check_replaceable(path, inputs, replace, _holds_statistics)


def write_statistics(measured: FileStatistics, path: str | Path, *, replace: bool = False) -> None:
    """Save the statistics of image files.

    Parameters
    ----------
    measured : FileStatistics
        From `measure_files`.
    path : str or Path
        .npz and .mat hold each family, `vector` and `names`; .csv has a row for each image.
    replace : bool
        Whether to replace a file that holds anything but such statistics.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.new("L", (256, 256)).save("black.png")
    >>> tob.write_statistics(tob.measure_files(["black.png"]), "black.npz")
    >>> np.load("black.npz")["vector"].shape
    (1, 2456)
    """
    path, statistics = Path(path), measured.statistics
    check_statistics_path(path, measured.inputs, replace)
    labels = {"image": list(map(str, measured.paths)), "note": measured.notes}
    settings = asdict(measured.pyramid) | {"version": version("texture-observer")}
    with staged_file(path) as stage:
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


def _holds_statistics(path: Path) -> bool:
    """Whether it has our columns or variables, and none that a user added."""
    from scipy.io import whosmat

    try:
        if path.suffix.lower() == ".csv":
            names = {name.partition("[")[0] for name in pd.read_csv(path, nrows=0)}
        elif path.suffix.lower() == ".npz":
            with zipfile.ZipFile(path) as archive:
                names = {Path(name).stem for name in archive.namelist()}
        else:
            names = {name for name, _, _ in whosmat(path)}
    except Exception:  # the readers' errors have no common type
        return False
    settings = {"names", "vector", "version", "scales", "orientations", "neighborhood"}
    return {"image", "note", FAMILIES[0]} <= names <= {"image", "note", *FAMILIES, *settings}
