"""The design format. docs/design-format.md describes every key."""

from pathlib import Path
from typing import Any, Literal, Self

import tomli_w
from pydantic import Field, NonNegativeInt, field_validator, model_validator

from .. import limits
from ..errors import InputError, unknown
from ..files import Settings, assign
from .display import Display
from .items import Items
from .layouts import AnyLayout, Footprint
from .task_settings import Adjustment, Comparison, Ensemble, ImageTable, OneEnsemble, Probe

FORMAT = 1
TASK_TABLES = ("comparison", "ensemble", "probe", "adjustment", "images")


class Training(Settings):
    ratio: float = Field(default=2, gt=1)
    examples: int = Field(default=48, ge=2, le=10_000)
    sets: int = Field(default=8, ge=1, le=256)


class Testing(Settings):
    displays: int = Field(default=0, ge=0, le=limits.TRIALS)


class Pooling(Settings):
    kind: Literal["hemifield", "grid", "eccentric"] = "hemifield"
    size: int | Literal["native"] | None = None
    rows: int = Field(default=2, ge=1, le=16)
    columns: int = Field(default=2, ge=1, le=16)
    scaling: float = Field(default=0.5, ge=0.1, le=1)
    fovea: float = Field(default=0.125, ge=0.01, lt=0.5)

    @model_validator(mode="after")
    def _sized(self) -> Self:
        if self.size == "native" and self.kind != "hemifield":
            raise ValueError('size = "native" goes with kind = "hemifield". Give a number.')
        if isinstance(self.size, int) and not 16 <= self.size <= 4096:
            raise ValueError(f"size must be from 16 to 4096, not {self.size}.")
        return self

    @property
    def unused(self) -> dict[str, str]:
        owners = {"rows": "grid", "columns": "grid", "scaling": "eccentric", "fovea": "eccentric"}
        return {
            key: f'it needs pooling.kind = "{kind}"'
            for key, kind in owners.items()
            if kind != self.kind
        }


class Texture(Settings):
    scales: int = 4
    orientations: int = 4
    neighborhood: int = 9
    features: Literal["raw", "z-scored"] = "raw"
    only: str = "all"
    without: str = "none"


class Network(Settings):
    model: str = "microsoft/resnet-50"
    layer: int = -1


class Design(Settings):
    """An experiment: its task, its displays, and the settings of the observers that do it.

    Make one with `load_design`. It is read-only, and `replace` gives a changed copy.

    Attributes
    ----------
    name, description, assumptions, seed, observers
        The keys at the top of its TOML file.
    comparison, ensemble, probe, adjustment, images
        The task's table. All but one are None.
    display, layout, items, training, testing, pooling, texture, network, parameters, responses
        The other tables. docs/design-format.md lists every key.

    Examples
    --------
    >>> design = tob.load_design("cain2018").replace({"sd": 12})
    >>> design.comparison.sd, design.display.shape
    (12.0, (800, 640))
    """

    format: int
    name: str = "design"
    description: str = ""
    assumptions: list[str] = []
    seed: NonNegativeInt = 0
    observers: list[str] = []
    comparison: Comparison | None = None
    ensemble: Ensemble | None = None
    probe: Probe | None = None
    adjustment: Adjustment | None = None
    images: ImageTable | None = None
    display: Display = Display()
    layout: AnyLayout | None = None
    items: Items | None = None
    training: Training = Training()
    testing: Testing = Testing()
    pooling: Pooling = Pooling()
    texture: Texture = Texture()
    network: Network = Network()
    parameters: dict[str, float] = {}
    responses: dict[str, Any] = {}
    source: Path | None = Field(default=None, exclude=True)

    @field_validator("format")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release reads format {FORMAT}, not {version}. Upgrade it.")
        return version

    @model_validator(mode="after")
    def _feasible(self) -> Self:
        if sum(getattr(self, table) is not None for table in TASK_TABLES) != 1:
            raise ValueError(f"give exactly one of [{'], ['.join(TASK_TABLES)}].")
        if (self.layout is None) != (self.items is None):
            raise ValueError("drawing the displays needs both [layout] and [items].")
        if self.items and self.images:
            raise ValueError("[images] takes no items.")
        if self.items:
            self.items.check_task(self.task_table)
            self.items.check_feature(self.task_settings.feature)
            self.items.check_display(self.display)
            for count in self.task_settings.counts:
                self.check_room(count)
        return self

    def check_room(self, count: int) -> None:
        """Refuse a set of `count` items that could overlap or leave the display."""
        assert self.layout and self.items
        panel, settings = self.display.size, self.task_settings
        largest, smallest = map(self.items.extent, (settings.feature.high, settings.feature.low))
        footprint = Footprint(largest, smallest, self.items.rounded, not settings.in_sequence)
        self.layout.check(count, panel, footprint)
        if self.ensemble:
            self.items.check_center(self.layout.least_eccentricity(count, panel, max(largest)))

    @property
    def task_table(self) -> str:
        return next(table for table in TASK_TABLES if getattr(self, table) is not None)

    @property
    def task_settings(self) -> Comparison | OneEnsemble | ImageTable:
        return getattr(self, self.task_table)

    @property
    def two_sided(self) -> bool:
        return self.task_settings.ensembles == 2

    @property
    def inputs(self) -> list[Path]:
        """The files that define the design."""
        paths = [self.source, self.images and self.images.table]
        return [path for path in paths if path]

    def replace(self, changes: dict[str, Any]) -> Self:
        """A validated copy with other values. A key is 'table.key', or 'key' if that is unique."""
        data = self.model_dump()
        for key, value in changes.items():
            path = self.full_key(key).split(".")
            if data.get(path[0], {}) is None:
                raise InputError(f"{self.name}: can't set '{key}': there is no [{path[0]}] table.")
            assign(data, path, None if value == "unset" else value)
        return self.parse({**data, "source": self.source}, str(self.source or self.name))

    def full_key(self, key: str) -> str:
        data = self.model_dump()
        if "." in key or key in data:
            return key
        tables = {name: table for name, table in data.items() if isinstance(table, dict)}
        found = [f"{name}.{key}" for name, table in tables.items() if key in table]
        if len(found) > 1:
            raise InputError(f"'{key}' could be {' or '.join(found)}. Give it in full.")
        if not found:
            keys = [f"{name}.{inner}" for name, table in tables.items() for inner in table]
            raise InputError(f"{self.name}: {unknown('key', key, ['seed', *keys])}")
        return found[0]

    def why_unused(self, key: str) -> str | None:
        """Why the other settings leave a key, named in full, without effect. None if they don't."""
        name, _, inner = key.partition(".")
        table = getattr(self, name, None)
        own = (
            {f"{name}.{k}": why for k, why in table.unused.items()}
            if isinstance(table, Settings)
            else {}
        )
        if (
            name == "display"
            and not self.items
            and not (self.images and inner in ("background", "gamma"))
        ):
            return "the design draws no displays"
        return (own | self.task_settings.unused_elsewhere(self.training.ratio)).get(key)

    def to_toml(self) -> str:
        """Every setting, defaults included."""
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))
