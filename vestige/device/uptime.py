"""A clock for waits that changing the date mustn't cut short."""

import time


def uptime() -> float:
    """Seconds since the machine started, with its sleep wherever the system counts that."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
