"""A design's displays as PNG files, with the table that runs them."""

import io
from pathlib import Path

import numpy as np
import tomli_w
from PIL import Image

from ..design import Design, load_design
from ..errors import InputError
from ..experiments import Result
from ..files import OutputFolder, write_table
from ..files.manifest import STIMULI, Manifest, checksum
from ..images import Renderer
from ..parallel import map_threads
from ..tasks import task_of

TABLE, OWN_DESIGN = "trials.csv", "displays.toml"
DRAWING = {"seed", "comparison", "ensemble", "display", "layout", "items"}
"""The parts of a design that decide its displays."""
KEPT = {"format", "observers", "display", "pooling", "texture", "parameters"}
"""Those that the design of the written files inherits."""


def write_stimuli(
    design: str | Path | Design,
    folder: str | Path,
    jobs: int | None = None,
    *,
    replace: bool = False,
) -> Path:
    """Write full-size PNGs and trials.csv, whose path is returned. PsychoPy loads it as conditions.

    A trial in two intervals gets a file for each. If some trials train, displays.toml is a design
    that reads the files back as a user's own displays. People may have seen the stimuli that are
    in the folder already, so different ones take their place only with `replace`.
    """
    design = load_design(design)
    renderer, task = Renderer(design), task_of(design)
    output = OutputFolder(Path(folder), STIMULI, design.inputs + task.files(), replace)
    earlier = None if replace else output.earlier()
    if earlier and not _same_settings(earlier, design):
        raise _other_stimuli(output.path)
    trials, apart = task.trials(), task.columns.in_sequence
    table = task.columns.write(trials)
    columns = (
        {f"{side}_image": f"_{side}" for side in task.columns.answers} if apart else {"image": ""}
    )
    for position, (column, suffix) in enumerate(columns.items(), start=1):
        table.insert(position, column, [f"images/{trial:05}{suffix}.png" for trial in table.trial])
    names, sums = table[list(columns)].to_numpy(), earlier.checksums if earlier else {}
    output.check([TABLE, *[OWN_DESIGN] * bool(trials.training.any()), *names.ravel()])

    with output.staged(Result("stimuli", design, {"seed": design.seed}).provenance) as stage:

        def save(i: int) -> None:
            for side, name in enumerate(names[i]):
                pixels = renderer.panel(trials, i, side) if apart else renderer.trial(trials, i)
                (stage / name).write_bytes(png_bytes(pixels))
                if sums.get(name) and sums[name] != checksum(stage / name):
                    raise _other_stimuli(output.path)  # as when the pictures have changed

        (stage / "images").mkdir()
        list(map_threads(save, range(len(trials)), jobs, "Drawing"))
        write_table(table, stage / TABLE)
        if trials.training.any():
            own = design.model_dump(mode="json", exclude_none=True, include=KEPT)
            own |= {"name": f"{design.name}-displays", "images": {"table": TABLE}}
            (stage / OWN_DESIGN).write_text(tomli_w.dumps(own), "utf-8")
    return output.path / TABLE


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
