"""A design's displays as PNG files, with the table that runs them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
from PIL import Image

from ..design import Design, Trials, load_design
from ..design.schema import TASK_TABLES
from ..errors import InputError
from ..experiments import Result
from ..files import OutputFolder, write_table
from ..files.manifest import STIMULI, Manifest, checksum
from ..images import Renderer
from ..parallel import map_threads
from ..tasks import Panel, Task, task_of

TABLE, DIAL, OWN_DESIGN = "trials.csv", "dial.csv", "displays.toml"
DRAWING = {"seed", *TASK_TABLES, "display", "layout", "items"}
"""The parts of a design that decide its displays."""
KEPT = {"format", "observers", "display", "pooling", "texture", "network", "parameters"}
"""Those that the design of the written files inherits."""


def write_stimuli(
    design: str | Path | Design,
    folder: str | Path,
    jobs: int | None = None,
    *,
    replace: bool = False,
) -> Path:
    """Write full-size PNGs and trials.csv, whose path is returned. PsychoPy loads it as conditions.

    Each interval, frame or probe has a file and a column of its own. If some trials train,
    displays.toml is a design that reads the files back as a user's own displays. People may have
    seen the stimuli in the folder already, so different ones take their place only with `replace`.
    """
    design = load_design(design)
    task = task_of(design)
    if not task.repeatable:
        raise InputError(f"{design.name} has no [items] and [layout], so nothing can be drawn.")
    output = OutputFolder(Path(folder), STIMULI, design.inputs + task.files(), replace)
    earlier = None if replace else output.earlier()
    if earlier and not _same_settings(earlier, design):
        raise _other_stimuli(output.path)
    trials = task.trials()
    table = task.columns.write(trials)
    names, images = _images(task, trials) if task.has_pixels else (table[[]], {})
    table = pd.concat([table[["trial"]], names, table.drop(columns="trial")], axis=1)
    readable = trials.training.any() and task.has_pixels and not task.in_sequence
    dial = {
        f"images/dial_{i:03}.png": own
        for i, own in enumerate(task.dial().items(), start=1)
        if images
    }
    images |= {name: list(view) for name, (_, view) in dial.items()}
    output.check([TABLE, *[DIAL] * bool(dial), *[OWN_DESIGN] * bool(readable), *images])
    with output.staged(Result("stimuli", design, {"seed": design.seed}).provenance) as stage:
        if images:
            _draw(design, images, stage, earlier, output.path, jobs)
        write_table(table, stage / TABLE)
        if dial:
            settings = [(value, name) for name, (value, _) in dial.items()]
            write_table(pd.DataFrame(settings, columns=["setting", "dial_image"]), stage / DIAL)
        if readable:
            own = design.model_dump(mode="json", exclude_none=True, include=KEPT)
            own |= {"name": f"{design.name}-displays", "images": {"table": TABLE}}
            (stage / OWN_DESIGN).write_text(tomli_w.dumps(own), "utf-8")
    return output.path / TABLE


def _images(task: Task, trials: Trials) -> tuple[pd.DataFrame, dict[str, list[Panel]]]:
    """Each trial's file names, by column, and the panels of each file."""
    assert trials.ids is not None
    rows, images = list[dict[str, str]](), {}
    for trial, views in zip(trials.ids, task.views(trials), strict=True):
        rows.append(row := {})
        for column, panels in task.screens(views).items():
            suffix = f"_{column}".removesuffix("_image")
            row[column] = f"images/{trial:05}{suffix}.png"
            images[row[column]] = panels
    return pd.DataFrame(rows), images


def _draw(
    design: Design,
    images: dict[str, list[Panel]],
    stage: Path,
    earlier: Manifest | None,
    folder: Path,
    jobs: int | None,
) -> None:
    renderer, sums = Renderer(design), earlier.checksums if earlier else {}

    def save(name: str) -> None:
        (stage / name).write_bytes(png_bytes(renderer.screen(images[name])))
        if sums.get(name) and sums[name] != checksum(stage / name):
            raise _other_stimuli(folder)  # as when the pictures have changed

    (stage / "images").mkdir()
    list(map_threads(save, list(images), jobs, "Drawing"))


def png_bytes(pixels: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _same_settings(earlier: Manifest, design: Design) -> bool:
    try:
        before = Design.parse(earlier.record.get("design") or {}, STIMULI)
    except InputError:
        return False
    return before.model_dump(include=DRAWING) == design.model_dump(include=DRAWING)


def _other_stimuli(folder: Path) -> InputError:
    return InputError(
        f"{folder} holds other stimuli, which people's responses may refer to. Choose another "
        "--out, or add --replace."
    )
