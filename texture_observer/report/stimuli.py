"""A design's displays as PNG files, with the table that runs them."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w
from PIL import Image

from ..design import Design, Trials, load_design
from ..design.schema import TASK_TABLES
from ..errors import InputError
from ..experiments import Result, Separation
from ..files import OutputFolder, write_table
from ..files.manifest import STIMULI, Manifest, checksum
from ..images import Renderer
from ..parallel import map_threads
from ..tasks import Panel, Task, task_of

TABLE, DIAL, OWN_DESIGN = "trials.csv", "dial.csv", "displays.toml"
SEPARATION = "separation.csv"
DRAWING = {"seed", *TASK_TABLES, "display", "layout", "items"}
"""The parts of a design that decide its displays."""
KEPT = {"format", "observers", "display", "pooling", "texture", "network", "parameters"}
"""Those that the design of the written files inherits."""


def write_stimuli(
    design: str | Path | Design | Separation,
    folder: str | Path,
    jobs: int | None = None,
    *,
    replace: bool = False,
) -> Path:
    """Write a design's displays as full-size PNGs, with a table that PsychoPy loads as conditions.

    Each interval, frame or probe has a file and a column of its own. If some trials train,
    displays.toml is a design that reads the files back as a user's own displays.

    Parameters
    ----------
    design : str, Path, Design or Separation
        What `separate` gives is written in place of its design's own trials.
    folder : str or Path
    jobs : int, optional
        The cores to draw on. By default, all.
    replace : bool
        Whether to replace different stimuli, which people may have seen, or files of your own.

    Returns
    -------
    Path
        Of trials.csv.

    Examples
    --------
    >>> table = tob.write_stimuli(tob.load_design("li2017", {"trials": 8}), "stimuli")
    >>> len(list(table.parent.glob("images/*.png")))
    8
    """
    separation = design if isinstance(design, Separation) else None
    design = design.design if isinstance(design, Separation) else load_design(design)
    task = task_of(design)
    if not task.repeatable:
        raise InputError(f"{design.name} has no [items] and [layout], so nothing can be drawn.")
    output = OutputFolder(Path(folder), STIMULI, design.inputs + task.files(), replace)
    earlier = None if replace else output.earlier()
    trials = separation.trials if separation else task.trials()
    settings = {"seed": design.seed} | (_chosen_by(separation) if separation else {})
    if earlier and not _same_settings(earlier, design, settings):
        raise _other_stimuli(output.path)

    tables, images = _tables(task, trials)
    if separation:
        tables[TABLE]["separating"], tables[SEPARATION] = (
            separation.chosen.astype(int),
            separation.table,
        )
    readable = trials.training.any() and task.has_pixels and not task.in_sequence
    output.check([*tables, *[OWN_DESIGN] * bool(readable), *images])
    with output.staged(Result("stimuli", design, settings).provenance) as stage:
        if images:
            _draw(design, images, stage, earlier, output.path, jobs)
        for name, table in tables.items():
            write_table(table, stage / name)
        if readable:
            own = design.model_dump(mode="json", exclude_none=True, include=KEPT)
            own |= {"name": f"{design.name}-displays", "images": {"table": TABLE}}
            (stage / OWN_DESIGN).write_text(tomli_w.dumps(own), "utf-8")
    return output.path / TABLE


def _tables(task: Task, trials: Trials) -> tuple[dict[str, pd.DataFrame], dict[str, list[Panel]]]:
    """The tables by their file's name, and the panels of each image file."""
    table = task.columns.write(trials)
    if not task.has_pixels:
        return {TABLE: table}, {}
    names, images = _images(task, trials)
    tables = {TABLE: pd.concat([table[["trial"]], names, table.drop(columns="trial")], axis=1)}
    if dial := task.dial():
        files = [f"images/dial_{i + 1:03}.png" for i in range(len(dial))]
        tables[DIAL] = pd.DataFrame({"setting": list(dial), "dial_image": files})
        images |= dict(zip(files, map(list, dial.values()), strict=True))
    return tables, images


def _chosen_by(separation: Separation) -> dict[str, Any]:
    """What stimuli.json records. The trials' own hash tells one choice from another."""
    assert separation.trials.values is not None
    observers = {own.name: own.parameters for own in separation.observers}
    chosen = hashlib.sha256(separation.trials.values.round(9).tobytes()).hexdigest()[:16]
    return {"separate": observers, "noise": separation.noise, "chosen": chosen}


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


def _same_settings(earlier: Manifest, design: Design, settings: dict[str, Any]) -> bool:
    try:
        before = Design.parse(earlier.record.get("design") or {}, STIMULI)
    except InputError:
        return False
    same_choice = earlier.record.get("settings", {}).get("chosen") == settings.get("chosen")
    return same_choice and before.model_dump(include=DRAWING) == design.model_dump(include=DRAWING)


def _other_stimuli(folder: Path) -> InputError:
    return InputError(
        f"{folder} holds other stimuli, which people's responses may refer to. Choose another "
        "--out, or add --replace."
    )
