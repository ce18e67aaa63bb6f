"""A hash of an observer's settings and code, which says whether stored work still holds."""

import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib

from ..features import Encoder, Extractor
from ..files import Settings
from ..tasks import Task
from .base import Observer
from .readouts import Readout

DERIVED = Settings | Task | Extractor | Encoder | Readout
"""What follows from the design, which has a hash of its own."""
PACKAGE = Path(__file__).parents[1]
INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
BOOKKEEPING = {
    "_abc_impl",
    "__dict__",
    "__weakref__",
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
}


def fingerprint(observer: Observer) -> str:
    """Changes with this package's source, and any code or value that a user's observer uses."""
    own = {name: value for name, value in vars(observer).items() if not isinstance(value, DERIVED)}
    digest = hashlib.sha256(_package_hash())
    for part in _parts([type(observer), own], {}):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()


@cache
def _package_hash() -> bytes:
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).digest()


def _parts(thing: Any, seen: dict[int, Any]) -> Iterator[str]:
    """Text for the thing and all that it refers to. A notebook's classes have no source file."""
    if thing is None or isinstance(thing, str | bytes | int | float):
        yield repr(thing)
    elif id(thing) not in seen:
        seen[id(thing)] = thing
        for inner in _contents(thing):
            yield from _parts(inner, seen)


def _contents(thing: Any) -> list[Any]:
    match thing:
        case ModuleType():
            return [thing.__name__, _library_version(thing) or inspect.getsource(thing)]
        case type() | FunctionType() if version := _library_version(inspect.getmodule(thing)):
            return [thing.__qualname__, version]
        case type():
            members = {name: own for name, own in vars(thing).items() if name not in BOOKKEEPING}
            return [members, thing.__bases__]
        case FunctionType():
            names = _names(thing.__code__)
            used = {name: thing.__globals__[name] for name in names if name in thing.__globals__}
            closure = [cell.cell_contents for cell in thing.__closure__ or ()]
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, closure, used]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case MethodType() | staticmethod() | classmethod():
            return [thing.__func__, getattr(thing, "__self__", None)]
        case property():
            return [thing.fget]
        case cached_property():
            return [thing.func]
        case partial():
            return [thing.func, thing.args, thing.keywords]
        case dict():
            return [part for item in thing.items() for part in item]
        case list() | tuple():
            return list(thing)
        case set() | frozenset():
            return sorted(thing, key=repr)
    if hasattr(thing, "__wrapped__"):
        return [thing.__wrapped__]
    if not _library_version(inspect.getmodule(type(thing))):
        return [type(thing), getattr(thing, "__dict__", None)]
    try:
        return [joblib.hash(thing)]
    except Exception:  # it can't be serialized: its address makes sure that nothing is reused
        return [repr(thing)]


def _names(code: CodeType) -> list[str]:
    inner = (own for own in code.co_consts if isinstance(own, CodeType))
    return [*code.co_names, *(name for own in inner for name in _names(own))]


def _library_version(module: ModuleType | None) -> str | None:
    """The version of an installed module or of this package. A user's own module has none."""
    if module is None or module.__name__ == "__main__":
        return None
    file = getattr(module, "__file__", None)
    if file and not file.startswith((*INSTALLED, str(PACKAGE))):
        return None
    top = sys.modules.get(module.__name__.partition(".")[0])
    return f"{module.__name__} {vars(top).get('__version__') if top else ''}"
