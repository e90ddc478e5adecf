"""Hand memory back to the system between the stages of a run."""

import ctypes


def give_back() -> None:
    """glibc keeps what each thread has freed for that thread alone, which comes to a quarter of a
    large run's peak. Other allocators have no such call."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
