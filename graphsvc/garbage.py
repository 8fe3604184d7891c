"""How processes that graphsvc owns collect garbage and free memory."""

import gc


def collect_less_often() -> None:
    """Indexing and large imports make many objects and few cycles, and by default spend a tenth of their time here."""
    gc.set_threshold(50_000, 5, 20)


def give_back_memory() -> None:
    """After a large job. glibc otherwise keeps what was freed, for as long as the process lives."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
