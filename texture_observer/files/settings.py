"""Validated settings, as read from TOML and changed from the command line."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ..errors import InputError, unknown


class Settings(BaseModel):
    """A table of settings in which a mistyped key is an error."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return data

    @property
    def unused(self) -> dict[str, str]:
        """The keys that the other settings leave without effect, each with the reason."""
        return {}

    @classmethod
    def parse(cls, data: Mapping[str, Any], source: str) -> Self:
        """Validate, and turn the first fault into a message that names its source and key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            fault = error.errors()[0]
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] != "value_error":
                given = fault["input"]
                message += "." if isinstance(given, dict) else f", not {str(given)[:60]}."
            place = ".".join(_path(data, fault["loc"], fault["type"] == "missing"))
            raise InputError(": ".join(filter(None, [source, place, message]))) from None


def assign(data: dict[str, Any], path: list[str], value: Any) -> None:
    """Set a nested key, making the tables on the way."""
    for key in path[:-1]:
        data = data.setdefault(key, {})
        if not isinstance(data, dict):
            raise InputError(f"can't set '{'.'.join(path)}': '{key}' is a value, not a table.")
    data[path[-1]] = value


def _path(data: Any, location: tuple[int | str, ...], missing: bool) -> Iterator[str]:
    """The keys of a fault's location, without the names of union members."""
    for key in location:
        if isinstance(data, dict) and key in data:
            data = data[key]
            yield str(key)
        elif missing and key == location[-1]:
            yield str(key)
