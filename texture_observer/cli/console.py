"""The program's entry point: progress bars, and errors without tracebacks."""

import gc
import signal
import sys

from ..errors import InputError
from ..progress import show_progress
from .commands import app


def main() -> None:
    gc.set_threshold(
        100_000
    )  # importing torch and scikit-learn would otherwise collect hundreds of times
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        with show_progress():
            app(prog_name="texture-observer")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: out of memory. Use fewer --jobs, or a smaller input.")
    finally:
        gc.freeze()  # nor is there any need to on the way out
