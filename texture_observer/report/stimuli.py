"""A design's displays as PNG files, with the table that runs them."""

import io
from pathlib import Path

import numpy as np
import tomli_w
from PIL import Image

from ..design import Design, load_design
from ..experiments import Result
from ..files import write_table
from ..images import Renderer
from ..parallel import map_threads
from ..tasks import task_of
from .output import result_folder


def write_stimuli(design: str | Path | Design, folder: str | Path, jobs: int | None = None) -> Path:
    """Write full-size PNGs and trials.csv, whose path is returned. PsychoPy loads it as conditions.

    A trial in two intervals gets a file for each. If some trials train, displays.toml is a design
    that reads the files back as a user's own displays.
    """
    design, folder = load_design(design), Path(folder)
    renderer, task = Renderer(design), task_of(design)
    trials, sides, apart = task.trials(), task.columns.answers, task.columns.in_sequence
    table = task.columns.write(trials)
    columns = {f"{side}_image": f"_{side}" for side in sides} if apart else {"image": ""}
    for position, (column, suffix) in enumerate(columns.items(), start=1):
        table.insert(position, column, [f"images/{trial:05}{suffix}.png" for trial in table.trial])
    names = table[list(columns)].to_numpy()
    provenance = Result("stimuli", design, {"seed": design.seed}).provenance
    with result_folder(folder, provenance, design.inputs) as stage:

        def save(i: int) -> None:
            for side, name in enumerate(names[i]):
                pixels = renderer.panel(trials, i, side) if apart else renderer.trial(trials, i)
                (stage / name).write_bytes(png_bytes(pixels))

        (stage / "images").mkdir()
        list(map_threads(save, range(len(trials)), jobs, "Drawing"))
        write_table(table, stage / "trials.csv")
        if table.training.any():
            kept = design.model_dump(
                mode="json",
                exclude_none=True,
                include={"format", "observers", "display", "pooling", "texture", "parameters"},
            )
            own = kept | {"name": f"{design.name}-displays", "images": {"table": "trials.csv"}}
            (stage / "displays.toml").write_text(tomli_w.dumps(own), "utf-8")
    return folder / "trials.csv"


def png_bytes(pixels: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(
        buffer, "PNG", compress_level=3
    )
    return buffer.getvalue()
