"""The time and memory of a whole process."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

COMMAND = [sys.executable, "-m", "texture_observer"]


def timed_process(command, **options):
    """Seconds, the peak megabytes of the process and its workers together, and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, **options)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{output.read()}")
        return seconds, peak / 1e6, output.read()
