"""People's files to trials with choices."""

from .mapping import Mapping, load_mapping
from .reading import read_responses
from .responses import Responses

__all__ = ["Mapping", "Responses", "load_mapping", "read_responses"]
