"""A clock for waits that changing the date mustn't cut short."""

import time


def uptime() -> float:
    """Return the seconds since the machine started, sleep included where the system counts it."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
