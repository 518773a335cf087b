"""How many threads a native call gets."""

import os

FEW = 4  # more would land on a phone's efficiency cores, and the slowest thread sets the pace
MOST = 16


def thread_count(*, large_model: bool = False) -> int:
    """Return how many threads to give a native call.

    A large model gains from a large machine's cores, but not from their second threads.
    """
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    few = min(usable or 1, FEW)
    return max(few, min((usable or 1) // 2, MOST)) if large_model else few
