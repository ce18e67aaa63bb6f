"""Designs from presets and from files."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown
from ..files import read_toml
from .schema import Design

PATH_KEYS = (("images", "table"), ("images", "reference"), ("items", "folder"))


def preset_names() -> list[str]:
    return sorted(_presets())


def preset_text(name: str) -> str:
    """A preset's TOML, with its comments."""
    return _preset_path(name).read_text(encoding="utf-8")


def load_design(design: str | Path | Design, changes: dict[str, Any] | None = None) -> Design:
    """Load a design, and check it.

    Parameters
    ----------
    design : str, Path or Design
        A preset's name, or a TOML file.
    changes : dict, optional
        Other values, by 'table.key', or by 'key' if only one table has it. "unset" removes one.

    Returns
    -------
    Design

    Examples
    --------
    >>> tob.load_design("cain2018", {"seed": 3, "pooling.size": 128}).pooling.size
    128
    """
    if not isinstance(design, Design):
        path = Path(design)
        if str(design) in _presets() or not (path.suffix or path.is_file()):
            design = Design.parse(read_toml(_preset_path(str(design))), str(design))
        else:
            design = _from_file(path)
    return design.replace(changes) if changes else design


def is_unchanged_preset(design: Design) -> bool:
    """Whether only the seed and the choice of observers differ from the preset of this name."""
    free = {"seed", "observers"}
    return design.name in _presets() and (
        design.model_dump(exclude=free) == load_design(design.name).model_dump(exclude=free)
    )


def _from_file(path: Path) -> Design:
    data = {"name": path.stem, **read_toml(path), "source": path}
    for table, key in PATH_KEYS:
        if isinstance(data.get(table), dict) and isinstance(data[table].get(key), str):
            data[table][key] = (path.parent / Path(data[table][key]).expanduser()).absolute()
    model = data["network"].get("model") if isinstance(data.get("network"), dict) else None
    if isinstance(model, str) and (path.parent / model).is_dir():  # or else a name on the hub
        data["network"]["model"] = str((path.parent / model).absolute())
    return Design.parse(data, str(path))


def _presets() -> dict[str, Path]:
    folder = Path(str(files("texture_observer.presets")))
    return {path.stem: path for path in folder.glob("*.toml")}


def _preset_path(name: str) -> Path:
    if name not in _presets():
        raise InputError(unknown("preset", name, preset_names()))
    return _presets()[name]
