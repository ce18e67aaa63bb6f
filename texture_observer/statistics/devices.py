"""Setting torch up for a device."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..errors import InputError


def find_device(name: str) -> torch.device:
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (index or "0").isdigit()):
        raise InputError(f"unknown device '{name}'. Use cpu, cuda or cuda:N.")
    if kind == "cuda" and int(index or 0) >= (count := torch.cuda.device_count()):
        raise InputError(
            f"device '{name}' isn't there: torch {torch.__version__} sees {count} CUDA devices. "
            "Use --device cpu, or install a CUDA build of torch on a machine with a GPU."
        )
    return torch.device(name)


@contextmanager
def full_precision() -> Iterator[None]:
    """Keep matrix products out of TF32 and bfloat16, whose few digits would spoil covariances."""
    try:
        before = torch.get_float32_matmul_precision()
    except RuntimeError:  # it has no answer once TF32 was enabled for a single backend
        before = "high"
    torch.set_float32_matmul_precision("highest")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


def keep_freed_memory() -> None:
    """glibc hands freed blocks back, and faults them in again, until it sees a larger one freed."""
    torch.empty(31_000_000, dtype=torch.uint8)


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Images are spread over the cores instead: torch's own threads gain little at these sizes."""
    keep_freed_memory()
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
