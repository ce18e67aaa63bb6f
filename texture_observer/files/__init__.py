"""Reading files as people save them, and writing them atomically."""

from .atomic import OutputFolder, check_replaceable, staged_file
from .levels import as_gray_levels, gray
from .pixels import IMAGE_SUFFIXES, decode_image, read_image
from .settings import Settings, assign
from .table import Table, code, column_key, literal
from .table_reader import TABLE_SUFFIXES, TableError, read_table
from .table_writer import write_table
from .text import parse_value, read_bytes, read_toml

__all__ = [
    "IMAGE_SUFFIXES",
    "TABLE_SUFFIXES",
    "OutputFolder",
    "Settings",
    "Table",
    "TableError",
    "as_gray_levels",
    "assign",
    "check_replaceable",
    "code",
    "column_key",
    "decode_image",
    "gray",
    "literal",
    "parse_value",
    "read_bytes",
    "read_image",
    "read_table",
    "read_toml",
    "staged_file",
    "write_table",
]
