"""How processes that graphsvc owns use cores and memory."""

import gc
import os
import sys

_M_ARENA_MAX = -8


def tune() -> None:
    """Call it before numpy is imported."""
    # Indexing and large imports make many objects and few cycles, and by default spend a tenth of their time here.
    gc.set_threshold(50_000, 5, 20)
    # A thread waits this long for the GIL after each system call, and a write or a pipe to a worker makes many.
    sys.setswitchinterval(0.0005)
    # Our matrices are too small to share out, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def share_heaps() -> None:
    """Before many threads start. glibc would give each a heap of its own, and each would keep what it has freed."""
    _call_glibc("mallopt", _M_ARENA_MAX, 2)


def give_back_memory() -> None:
    """After a large job. glibc otherwise keeps what was freed, for as long as the process lives."""
    _call_glibc("malloc_trim", 0)


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine has."""
    from loky import cpu_count

    return int(cpu_count())


def _call_glibc(name: str, *arguments: int) -> None:
    import ctypes

    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)
