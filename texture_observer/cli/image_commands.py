"""The commands that measure and make images."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import texture_observer as tob

from ..errors import InputError, counted
from . import options as o
from .printing import print_table

NOTES_PRINTED = 10


def statistics(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Files, or folders of them.")],
    out: Annotated[Path, Option("--out", metavar="FILE", help="A .npz, .mat or .csv file.")],
    replace: o.Replace = False,
    subset: Annotated[str, Option(help="full, cov or lum.")] = "full",
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    background: o.Background = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
) -> None:
    """Measure the texture statistics of image files."""
    from ..report import check_statistics_path

    check_statistics_path(out, images, replace)
    pyramid = o.pyramid(scales, orientations, neighborhood)
    o.check_pyramid(pyramid, subset)
    measured = tob.measure_files(
        images, **pyramid, subset=subset, background=background or 0, device=device, jobs=jobs
    )
    tob.write_statistics(measured, out, replace=replace)
    notes = [
        f"{path}: {note}" for path, note in zip(measured.paths, measured.notes, strict=True) if note
    ]
    if len(notes) > NOTES_PRINTED:
        notes[NOTES_PRINTED:] = [f"… and {len(notes) - NOTES_PRINTED} more, noted in the file."]
    print(*notes, f"Statistics of {counted(len(measured.paths), 'image')}: {out}", sep="\n")
    if measured.errors:
        raise InputError("\n".join([*measured.errors, "The other images' statistics were saved."]))


def synthesize(
    source: Annotated[
        str, Argument(metavar="IMAGE|DESIGN", help="An image file; or, with --trial, a design.")
    ],
    out: Annotated[Path, Option("--out", metavar="FILE", help="A .png, .tif or .bmp file.")],
    replace: o.Replace = False,
    trial: Annotated[
        int | None, Option(metavar="N", help="The design's trial, as numbered in trials.csv.")
    ] = None,
    subset: Annotated[
        str | None,
        Option(
            help="full, cov or lum; or color, of a trial.", show_default="the design's, else full"
        ),
    ] = None,
    steps: Annotated[int, Option(help="The most steps, of 10 evaluations each.")] = 60,
    tolerance: Annotated[float, Option(help="Stop when no family has a larger error.")] = 0.02,
    size: Annotated[
        int | None, Option(help="Reduce an image that has a longer side.", show_default="512")
    ] = None,
    seed: Annotated[int, Option(help="Seeds the noise. --set seed=N gives other trials.")] = 0,
    changes: o.Changes = None,
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    background: o.Background = None,
    device: o.Device = "cpu",
) -> None:
    """Make an image with the same texture statistics as another, or as a trial's display."""
    from ..report import check_image_path, synthesis_table

    pyramid = o.pyramid(scales, orientations, neighborhood)
    o.check_pyramid(pyramid, subset or "full")
    search = o.given(subset=subset, steps=steps, tolerance=tolerance, seed=seed, device=device)
    if trial is None:
        _check_is_no_design(source)
        o.refuse("without --trial", set=changes or None)
        check_image_path(out, [Path(source)], replace)
        pixels = tob.read_image(source, background or 0)
        try:
            made = tob.synthesize(pixels, **pyramid, **search, **o.given(size=size))
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
    else:
        from ..files import IMAGE_SUFFIXES
        from ..tasks import task_of

        o.refuse("on an image", trial=trial if source.lower().endswith(IMAGE_SUFFIXES) else None)
        o.refuse("on a trial", size=size, background=background)
        design = o.read_design("synthesize", source, changes, None, pyramid)
        check_image_path(out, design.inputs + task_of(design).files(), replace)
        made = tob.synthesize_trial(design, trial, **search)
    tob.write_synthesis(made, out, replace=replace)
    print_table(*synthesis_table(made))
    print(*(f"{source}: {note}" for note in made.notes), f"Synthesis: {out}", sep="\n")


def _check_is_no_design(source: str) -> None:
    path = Path(source)
    if path.suffix.lower() == ".toml" or not (path.suffix or path.exists()):
        raise InputError(f"{source} is not an image file. If it is a design, add --trial N.")
