"""Knowing when memory has run out, which libraries report in many ways, and living under a cap."""

import errno
import mmap
import os
import sys
from pathlib import Path
from typing import NamedTuple

from core.base.messages import OUT_OF_MEMORY, Message, error

_SPARE_BYTES = 200 * 10**6  # more than any library or thread asks for at once
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGEST_REUSED, _MOST_KEPT = 32 * 2**20, 256 * 2**20
_CAPPED = error(
    "ScaleLab may use only {limit:,} MB of memory here, which is too little for that. Raise the "
    "limit (ulimit {option}), or ask whoever runs this computer to."
)


class Cap(NamedTuple):
    """A limit that the system puts on each process."""

    size: int
    option: str  # of ulimit
    measure: str  # what it counts, in /proc

    def free_bytes(self, process: int) -> int:
        status = Path(f"/proc/{process}/status").read_bytes().partition(self.measure.encode())[2]
        return self.size - 1024 * int(status.split()[0] if status else 0)

    @property
    def refusal(self) -> Message:
        return _CAPPED.with_values(limit=self.size // 10**6, option=self.option).with_kind("memory")


def caps() -> list[Cap]:
    if sys.platform != "linux":  # other systems do not enforce them
        return []
    import resource

    kinds = (resource.RLIMIT_AS, "-v", "VmSize:"), (resource.RLIMIT_DATA, "-d", "VmData:")
    found = (Cap(resource.getrlimit(kind)[0], *words) for kind, *words in kinds)
    return [cap for cap in found if cap.size != resource.RLIM_INFINITY]


def too_little_memory() -> Message:
    """Name the cap if there is one, as closing other programs would then not help."""
    return min(caps()).refusal if caps() else OUT_OF_MEMORY


def is_out_of_memory(failure: BaseException) -> bool:
    """Whether a failure that nothing else explains comes from a lack of memory."""
    if isinstance(failure, MemoryError) or getattr(failure, "errno", None) == errno.ENOMEM:
        return True
    try:  # a library that cannot load, or start a thread, does not say why
        mmap.mmap(-1, _SPARE_BYTES, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return True
    return False


def limit_allocator_reserves() -> None:
    """Keep allocators from claiming memory ahead of need, which counts against a cap."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # for children
    _set_for_malloc(_M_ARENA_MAX, 1)


def reuse_freed_memory() -> None:
    """For a command. Giving each piece's memory back, to get it anew, is slow."""
    if sys.platform == "linux":
        limit_allocator_reserves()  # so that what one thread or library frees serves all
        _set_for_malloc(_M_MMAP_THRESHOLD, _LARGEST_REUSED)
        _set_for_malloc(_M_TRIM_THRESHOLD, _MOST_KEPT)
    else:
        os.environ.setdefault("MIMALLOC_PURGE_DELAY", "-1")  # Arrow's allocator


def give_back_freed_memory() -> None:
    """For the window. Reading needs several times what a table keeps, and allocators hold on."""
    import ctypes

    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _set_for_malloc(option: int, value: int) -> None:
    import ctypes

    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(option, value)
