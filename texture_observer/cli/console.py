"""The program's entry point: progress bars, and errors without tracebacks."""

import codecs
import gc
import io
import re
import signal
import sys
import unicodedata
from concurrent.futures import BrokenExecutor

from ..errors import InputError
from ..progress import show_progress
from .commands import app

PLAIN = {"−": "-", "–": "-", "×": "x", "…": "...", "≥": ">=", "∞": "inf", "β": "beta", "κ": "kappa"}
NO_MEMORY = re.compile(r"allocat|out of memory|start new thread|map segment", re.IGNORECASE)
"""How torch, threads and the loader say it, in errors of other types."""
OUT_OF_MEMORY = "Error: out of memory. Use fewer --jobs, or a smaller input."


def main() -> None:
    gc.set_threshold(100_000)  # or importing torch and scikit-learn collects hundreds of times
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    codecs.register_error("plain", _plain)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain")
    try:
        with show_progress():
            app(prog_name="texture-observer")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
    except BrokenExecutor:
        sys.exit("Error: a worker was killed, most likely for lack of memory. Use fewer --jobs.")
    except (RuntimeError, ImportError) as error:
        if not NO_MEMORY.search(str(error)):
            raise
        sys.exit(OUT_OF_MEMORY)
    finally:
        gc.freeze()  # nor is there any need to collect on the way out


def _plain(error: UnicodeError) -> tuple[str, int]:
    """For output in an encoding such as Windows-1252. A '?' would hide a minus sign."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(str.maketrans(PLAIN))
    return unicodedata.normalize("NFKC", text).encode(
        "ascii", "backslashreplace"
    ).decode(), error.end
