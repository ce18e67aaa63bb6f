"""The command line: arguments, one library call, files."""

from .console import main

__all__ = ["main"]
