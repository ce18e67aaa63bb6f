"""The commands. Heavy libraries are imported only when one of them runs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import texture_observer as tob

from . import image_commands
from . import options as o
from .printing import check_result_folder, finish

app = typer.Typer(
    help="Model observers for ensemble perception, and their comparison with people.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("texture-observer"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def designs(name: Annotated[str | None, Argument(help="A preset to print.")] = None) -> None:
    """List the presets, or print one's TOML to copy."""
    from ..design import preset_names, preset_text

    if name:
        print(preset_text(name), end="")
    for preset in () if name else preset_names():
        print(f"{preset:22}{tob.load_design(preset).description}")


@app.command()
def stimuli(
    design: o.DesignName,
    out: o.Out,
    replace: o.Replace = False,
    seed: o.Seed = None,
    changes: o.Changes = None,
    separate: Annotated[
        str | None,
        Option(metavar="A,B", help="Choose the trials that best tell two observers apart."),
    ] = None,
    noise: Annotated[
        float | None, Option(help="With --separate: as for power.", show_default="by task")
    ] = None,
    jobs: o.Jobs = None,
) -> None:
    """Write a design's displays as PNGs, with trials.csv."""
    if separate is None:
        o.refuse("without --separate", noise=noise)
    pair = None if separate is None else [name.strip() for name in separate.split(",")]
    loaded = o.read_design("separate" if pair else "stimuli", design, changes, seed, observers=pair)
    chosen = tob.separate(loaded, pair, noise=noise, jobs=jobs) if pair else None
    table = tob.write_stimuli(chosen or loaded, out, jobs, replace=replace)
    print(*[chosen.conclusion] if chosen else [], f"Trials: {table}", sep="\n")


@app.command()
def run(
    design: o.DesignName,
    out: o.Out,
    replace: o.Replace = False,
    observers: o.Observers = None,
    seed: o.Seed = None,
    changes: o.Changes = None,
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    link: o.Link = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
) -> None:
    """Have observers do an experiment."""
    pyramid = o.pyramid(scales, orientations, neighborhood)
    loaded = o.read_design("run", design, changes, seed, pyramid, observers)
    options = o.analysis_options(loaded, link=link)
    check_result_folder(out, "run", loaded.inputs, replace)
    finish(tob.run(loaded, observers, device=device, jobs=jobs, **options), out, replace)


@app.command()
def psychometric(
    files: o.Files,
    out: o.Out,
    replace: o.Replace = False,
    design: Annotated[
        str | None,
        Option("--design", metavar="DESIGN", help="Needed unless two sets of sizes were compared."),
    ] = None,
    mapping: o.MappingFile = None,
    entries: o.MapChanges = None,
    trials: o.TrialsFile = None,
    by: o.By = None,
    lapse: o.Lapse = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Analyze people alone: their curves, shifts, PSEs, adjustments and weights."""
    loaded = tob.load_design(design) if design else None
    check_result_folder(out, "psychometric", (loaded.inputs if loaded else []) + files, replace)
    responses = o.read_people(files, mapping, entries, design=loaded, trials=trials, by=by or ())
    with tob.use_scheduler(scheduler):
        finish(
            tob.psychometric(responses, design=loaded, lapse=lapse, seed=seed or 0, jobs=jobs),
            out,
            replace,
        )


@app.command()
def compare(
    design: o.DesignName,
    out: o.Out,
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="[FILE]...", help="Response files or folders. A study's preset needs none."
        ),
    ] = None,
    replace: o.Replace = False,
    observers: o.Observers = None,
    mapping: o.MappingFile = None,
    entries: o.MapChanges = None,
    trials: o.TrialsFile = None,
    by: o.By = None,
    margin: Annotated[
        float | None, Option(help="The bound of the equivalence test.", show_default="0.1")
    ] = None,
    lapse: o.Lapse = None,
    link: o.Link = None,
    seed: o.Seed = None,
    changes: o.Changes = None,
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Compare people and observers on the same trials."""
    pyramid = o.pyramid(scales, orientations, neighborhood)
    loaded = o.read_design("compare", design, changes, seed, pyramid, observers)
    options = o.analysis_options(loaded, link=link, margin=margin)
    check_result_folder(out, "compare", loaded.inputs + (files or []), replace)
    responses = None
    if files or trials:
        responses = o.read_people(
            files or [], mapping, entries, design=loaded, trials=trials, by=by or ()
        )
    else:
        options |= {"mapping": o.read_mapping(mapping, entries), "by": by or ()}
    with tob.use_scheduler(scheduler):
        result = tob.compare(
            loaded, responses, observers, lapse=lapse, device=device, jobs=jobs, **options
        )
    finish(result, out, replace)


@app.command()
def leaderboard(
    out: o.Out,
    replace: o.Replace = False,
    studies: Annotated[
        list[str] | None, Option("--study", metavar="NAME", help="Repeatable.", show_default="all")
    ] = None,
    observers: Annotated[
        list[str] | None,
        Option("--observer", metavar="NAME", help="Repeatable.", show_default="all but the slow"),
    ] = None,
    seed: o.Seed = None,
    changes: o.Changes = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Fit every observer to every published study. Run it again to resume."""
    from ..files import parse_value

    given = {key: parse_value(text) for key, text in o.assignments(changes, "--set")}
    given |= {} if seed is None else {"seed": seed}
    check_result_folder(out, "leaderboard", [], replace)
    with tob.use_scheduler(scheduler):
        result = tob.leaderboard(
            studies, observers, changes=given, checkpoints=out / "cells", device=device, jobs=jobs
        )
    finish(result, out, replace)


app.command()(image_commands.statistics)
app.command()(image_commands.synthesize)


@app.command()
def sweep(
    design: o.DesignName,
    vary: Annotated[
        list[str], Option(metavar="KEY=A,B", help="A setting and its values. Repeatable.")
    ],
    out: o.Out,
    replace: o.Replace = False,
    observers: o.Observers = None,
    seed: o.Seed = None,
    changes: o.Changes = None,
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Run a design over a grid of settings. Run it again to resume."""
    values = o.read_values(vary)
    pyramid = o.pyramid(scales, orientations, neighborhood)
    loaded = o.read_design("sweep", design, changes, seed, pyramid, observers, values)
    check_result_folder(out, "sweep", loaded.inputs, replace)
    with tob.use_scheduler(scheduler):
        result = tob.sweep(
            loaded,
            values,
            observers,
            checkpoints=out / "points",
            device=device,
            jobs=jobs,
        )
    finish(result, out, replace)


@app.command()
def power(
    design: o.DesignName,
    out: o.Out,
    replace: o.Replace = False,
    observers: Annotated[
        list[str] | None,
        Option(
            "--observer",
            metavar="NAME",
            help="The first is simulated, and the others are its rivals.",
        ),
    ] = None,
    people: Annotated[str, Option(metavar="A,B", help="Numbers of people.")] = "5,10,20,40",
    trials: Annotated[
        str, Option(metavar="A,B", help="Numbers of trials a person.")
    ] = "50,200,800",
    measure: Annotated[
        str | None,
        Option(help="shift, pse, bias, gain, contrast_by_order and so on.", show_default="by task"),
    ] = None,
    noise: Annotated[
        float | None,
        Option(help="The SD of the added noise, in units of the level.", show_default="by task"),
    ] = None,
    lapse: Annotated[float, Option(help="The lapse rate.")] = 0.02,
    spread: Annotated[
        float | None,
        Option(help="The SD of the measure between people.", show_default="by measure"),
    ] = None,
    runs: Annotated[int, Option(help="Simulated experiments at each size.")] = 200,
    seed: o.Seed = None,
    changes: o.Changes = None,
    scales: o.Scales = None,
    orientations: o.Orientations = None,
    neighborhood: o.Neighborhood = None,
    device: o.Device = "cpu",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Simulate the chance of finding an effect, and of telling observers apart."""
    pyramid = o.pyramid(scales, orientations, neighborhood)
    loaded = o.read_design("power", design, changes, seed, pyramid, observers)
    check_result_folder(out, "power", loaded.inputs, replace)
    with tob.use_scheduler(scheduler):
        result = tob.power(
            loaded,
            observers,
            people=o.read_counts(people, "--people"),
            trials=o.read_counts(trials, "--trials"),
            measure=measure,
            noise=noise,
            lapse=lapse,
            spread=spread,
            runs=runs,
            device=device,
            jobs=jobs,
        )
    finish(result, out, replace)
