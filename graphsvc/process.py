"""How processes that graphsvc owns use cores and memory."""

import gc
import os


def tune() -> None:
    """Call it before numpy is imported."""
    # Indexing and large imports make many objects and few cycles, and by default spend a tenth of their time here.
    gc.set_threshold(50_000, 5, 20)
    # Our matrices are too small to share out, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def give_back_memory() -> None:
    """After a large job. glibc otherwise keeps what was freed, for as long as the process lives."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine has."""
    from loky import cpu_count

    return int(cpu_count())
