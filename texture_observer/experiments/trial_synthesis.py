"""What a texture observer sees of one trial."""

from pathlib import Path

import numpy as np

from ..design import Design, Trials, load_design
from ..errors import InputError, unknown
from ..features import Pixels
from ..features.encoders import NESTED
from ..observers import TextureObserver
from ..synthesis import STEPS, TOLERANCE, Synthesis
from ..tasks import task_of


def synthesize_trial(
    design: str | Path | Design,
    trial: int,
    subset: str | None = None,
    *,
    steps: int = STEPS,
    tolerance: float = TOLERANCE,
    seed: int = 0,
    device: str = "cpu",
) -> Synthesis:
    """Make, from noise, a display that a texture observer can't tell from one trial's.

    All the pooling regions of a panel are matched together. What no region takes in is left as
    background.

    Parameters
    ----------
    design : str, Path or Design
        A preset's name, a TOML file, or a design. It gives the pooling and the pyramid.
    trial : int
        As in the column `trial` of the design's trials.csv.
    subset : {"full", "cov", "lum", "color"}, optional
        Whose statistics to match. By default those of the design's first such texture observer,
        and else the full set of each channel that the displays have.
    steps, tolerance, device
        As for `synthesize`, for each panel.
    seed : int
        Of the starting noise. The trial follows from the design's own seed.

    Returns
    -------
    Synthesis
        Its image has all the trial's panels at full size, side by side and in order. A family's
        error is its largest in any panel.

    Examples
    --------
    >>> made = tob.synthesize_trial("cain2018", 1, "lum", steps=1)
    >>> made.image.shape, made.notes[0]
    ((800, 1280), 'as texture-lum sees trial 1')
    """
    from ..statistics.devices import find_device
    from ..synthesis.scenes import PooledPanel
    from ..synthesis.search import Search

    design = load_design(design)
    observer, task = TextureObserver(design, _subset(design, subset)), task_of(design)
    encoder, pixels = observer.make_encoder(), Pixels(design, observer.colors)
    search = Search(encoder.pyramid, encoder.subset_of_a_plane, steps, tolerance, seed)
    screens = task.screens(task.views(_numbered(task.trials(), trial, design.name))[0])
    scenes = [
        PooledPanel(
            pixels.seen(panel),
            pixels.background,
            encoder.planes,
            design,
            panel.fixation,
            find_device(device),
        )
        for panels in screens.values()
        for panel in panels
    ]
    if len({scene.original.shape for scene in scenes}) > 1:
        raise InputError(
            f"{design.name}: the images of trial {trial} differ in size. Save all displays at one "
            "size."
        )
    return search.synthesis(scenes, [f"as texture-{encoder.subset} sees trial {trial}"])


def _subset(design: Design, given: str | None) -> str:
    if given not in (None, *NESTED):
        raise InputError(unknown("subset", str(given), NESTED))
    listed = (own for name in design.observers for own in NESTED if name == f"texture-{own}")
    return given or next(listed, "color")


def _numbered(trials: Trials, number: int, name: str) -> Trials:
    assert trials.ids is not None
    rows = np.flatnonzero(trials.ids.astype(str) == str(number))
    if not len(rows):
        raise InputError(
            f"{name} has no trial {number}. Its trials are numbered {trials.ids[0]} to "
            f"{trials.ids[-1]}."
        )
    return trials[rows[:1]]
