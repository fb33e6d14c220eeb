"""Settings of the process that a thread for each connection calls for."""

import ctypes
import sys

M_ARENA_MAX = -8  # from glibc's malloc.h


def allow_connections(wanted: int) -> int:
    """Raise the limit on open files, which is 256 on a Mac. A connection may need a file for its upload."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = 2 * wanted if hard == resource.RLIM_INFINITY else min(2 * wanted, hard)
    if 0 <= soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files // 2


def share_memory_between_threads() -> None:
    """glibc gives threads pools of their own, and each would keep the memory of its last photo."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)
