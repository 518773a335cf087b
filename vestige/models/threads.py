"""How many threads a native call gets."""

import os

MOST = 4  # more would land on efficiency cores, and the slowest thread sets the pace


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST)
