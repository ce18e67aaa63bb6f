"""Refusing a setting that can have no effect. Equal results would read as robustness."""

from collections.abc import Collection, Iterable, Sequence

from ..design import Design
from ..errors import InputError
from ..observers import Observer

WORDS = ("format", "name", "description", "assumptions")
DRAWN = ("display", "layout", "items")
LEARNED = ("pooling", "texture", "network", "training.sets", "training.examples")


def why_idle(key: str, design: Design, observers: Sequence[Observer], command: str) -> str | None:
    """Why a setting, named in full, can't change what the command gives. None if it can."""
    table = key.partition(".")[0]
    if reason := design.why_unused(key):
        return reason
    if table == "responses" and command != "compare":
        return "only compare reads responses"
    if command == "stimuli":
        # A design of its own files is written too, which inherits what observers are set to.
        inherited = table in ("pooling", "texture", "network", "parameters") and design.comparison
        idle = table in ("testing", "parameters") or _among(
            key, [*LEARNED, f"{design.task_table}.bin_span"]
        )
        return "it doesn't change the stimuli" if idle and not inherited else None
    if command == "synthesize":
        learning = ["parameters", "network", "testing", "training.sets", "training.examples"]
        reading = ["texture.features", "texture.only", "texture.without"]
        return "it doesn't change what is seen" if _among(key, learning + reading) else None
    if command == "compare" and key in (f"{design.task_table}.trials", "comparison.swap"):
        return "observers answer the trials in the files"
    if command in ("power", "separate") and table == "testing":
        return "simulated people do the design's own trials"
    if command == "sweep" and table in (*WORDS, "observers"):
        return None if table == "observers" else "it changes no number"
    # Other commands draw example displays, whatever the observers.
    theirs = ["parameters", *LEARNED, *(DRAWN if command == "sweep" else ())]
    if _among(key, theirs) and not any(_uses(own, key, command) for own in observers):
        names = ", ".join(observer.name for observer in observers)
        fitted = command == "compare" and any(own.uses(key) for own in observers)
        return "it is fitted to people" if fitted else f"it is not used by {names}"
    return None


def check_effects(
    keys: Iterable[str], settings: Sequence[tuple[Design, Sequence[Observer]]], command: str
) -> None:
    """Refuse a key that has no effect under any of these designs, each with its observers."""
    for key in keys:
        reasons = [why_idle(key, design, observers, command) for design, observers in settings]
        if reasons and all(reasons):
            raise InputError(f"{key} has no effect here: {reasons[0]}. Leave it out.")


def _uses(observer: Observer, key: str, command: str) -> bool:
    free = observer.free_parameters.get(key.removeprefix("parameters."))
    return observer.uses(key) and not (command == "compare" and free and free.kind != "count")


def _among(key: str, names: Collection[str]) -> bool:
    return key in names or key.partition(".")[0] in names
