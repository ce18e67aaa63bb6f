"""The options that commands share, and their reading."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import texture_observer as tob

from ..errors import InputError

if TYPE_CHECKING:
    from ..design import Design
    from ..responses import Mapping, Responses

DesignName = Annotated[str, Argument(metavar="DESIGN", help="A preset's name, or a TOML file.")]
Files = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="CSV, text, JSON or xlsx files, or folders of them."),
]
Out = Annotated[
    Path, Option("--out", metavar="DIR", file_okay=False, help="The folder to write to.")
]
Replace = Annotated[
    bool, Option("--replace", help="Write over files of your own, or over other stimuli.")
]
Seed = Annotated[
    int | None, Option(help="Seeds every random step.", show_default="the design's, else 0")
]
Observers = Annotated[
    list[str] | None,
    Option("--observer", metavar="NAME", help="Repeatable.", show_default="the design's"),
]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a design setting. Repeatable."),
]
Jobs = Annotated[int | None, Option(help="Cores to use.", show_default="all")]
Device = Annotated[str, Option(help="cpu or cuda, for texture statistics.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the work to a Dask cluster.")
]
Scales = Annotated[int | None, Option(help="Pyramid scales.", show_default="4")]
Orientations = Annotated[int | None, Option(help="Pyramid orientations.", show_default="4")]
Neighborhood = Annotated[int | None, Option(help="Width of the autocovariances.", show_default="9")]
Background = Annotated[
    float | None, Option(min=0, max=1, help="The gray behind transparent pixels.", show_default="0")
]
Link = Annotated[
    str | None, Option(help="logistic or probit, for weighting profiles.", show_default="logistic")
]
Lapse = Annotated[
    float | None,
    Option(help="Fix the lapse rate of people's curves and fits.", show_default="fitted"),
]
MappingFile = Annotated[
    str | None,
    Option("--mapping", metavar="FILE", help="A TOML mapping, or a preset's name for its own."),
]
MapChanges = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="KEY=VALUE",
        help="One entry of a mapping, such as choice=key_resp.keys. Repeatable.",
    ),
]
By = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Analyze its conditions apart, and compare them. Repeatable."),
]
TrialsFile = Annotated[
    Path | None, Option("--trials", metavar="FILE", help="The trials.csv that trial ids refer to.")
]


def pyramid(
    scales: int | None, orientations: int | None, neighborhood: int | None
) -> dict[str, Any]:
    return given(scales=scales, orientations=orientations, neighborhood=neighborhood)


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def refuse(where: str, **options: Any) -> None:
    """Any of these options that was given, since it can have no effect there."""
    for name in given(**options):
        raise InputError(f"--{name} has no effect {where}. Leave it out.")


def read_design(
    command: str,
    name: str,
    changes: list[str] | None,
    seed: int | None,
    texture: dict[str, Any] | None = None,
    observers: list[str] | None = None,
    vary: dict[str, list[Any]] | None = None,
) -> "Design":
    """The design with the options' changes, each of which must be able to have an effect."""
    from ..files import parse_value

    design = tob.load_design(name)
    settings = [
        (design.full_key(key), parse_value(text)) for key, text in assignments(changes, "--set")
    ]
    settings += [(f"texture.{key}", value) for key, value in (texture or {}).items()]
    settings += [] if seed is None else [("seed", seed)]
    overridden = [*map(design.full_key, vary or ()), *["observers"] * bool(observers)]
    for key, count in Counter([*(key for key, _ in settings), *set(overridden)]).items():
        if count > 1:
            raise InputError(f"{key} is given twice, so one has no effect. Give it once.")
    design = design.replace(dict(settings)) if settings else design
    if keys := [key for key, value in settings if value != "unset"]:
        _check_effects(command, design, keys, observers, vary)
    return design


def _check_effects(
    command: str,
    design: "Design",
    keys: list[str],
    observers: list[str] | None,
    vary: dict[str, list[Any]] | None,
) -> None:
    from ..experiments.effects import check_effects
    from ..experiments.sweep import grid_points
    from ..observers import make_observers

    if vary:
        points = grid_points(design, vary, observers)[1]
        check_effects(
            keys, [(own.design, own.observers) for own in points if own.observers], command
        )
    else:
        check_effects(
            keys,
            [
                (
                    design,
                    []
                    if command in ("stimuli", "synthesize")
                    else make_observers(design, observers),
                )
            ],
            command,
        )


def analysis_options(design: "Design", **options: Any) -> dict[str, Any]:
    """Those of --link and --margin that were given, if the design's task has a use for them."""
    from ..analysis.profiles import check_link
    from ..tasks import task_of

    options, useful = given(**options), task_of(design).options
    check_link(options.get("link", "logistic"))
    refuse(f"in the task of {design.name}", **{k: v for k, v in options.items() if k not in useful})
    return options


def check_pyramid(pyramid: dict[str, Any], subset: str) -> None:
    idle = {"cov": ["orientations"], "lum": ["orientations", "neighborhood"]}.get(subset, [])
    refuse(f"on the {subset} set", **{name: pyramid.get(name) for name in idle})


def read_values(vary: list[str]) -> dict[str, list[Any]]:
    """Each --vary KEY=A,B as a list. The values may be TOML lists themselves."""
    from ..files import parse_value

    values: dict[str, list[Any]] = {}
    for key, text in assignments(vary, "--vary"):
        parsed = parse_value(f"[{text}]")
        own = (
            parsed
            if isinstance(parsed, list)
            else [parse_value(v.strip()) for v in text.split(",")]
        )
        values.setdefault(key, []).extend(own)
    return values


def read_counts(text: str, option: str) -> list[int]:
    try:
        return [int(count) for count in text.split(",")]
    except ValueError:
        raise InputError(f"{option} takes whole numbers such as 10,20,40, not '{text}'.") from None


def read_people(
    files: list[Path], mapping: str | None, changes: list[str] | None, **options: Any
) -> "Responses":
    return tob.read_responses(files, read_mapping(mapping, changes), **options)


def read_mapping(mapping: str | None, changes: list[str] | None) -> "Mapping | None":
    return tob.load_mapping(mapping, changes or ()) if mapping or changes else None


def assignments(texts: list[str] | None, option: str) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in texts or ()]
    for key, equals, _ in parts:
        if not equals:
            raise InputError(f"{option} takes KEY=VALUE, not '{key}'.")
    return [(key.strip(), value) for key, _, value in parts]
