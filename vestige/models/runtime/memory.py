"""Whether this device has the memory for a generative model."""

import ctypes
import os
import sys

from vestige.wording import say

WORKING_BYTES = 1_500_000_000  # beside the weights: the context, the app and the system
GIGABYTE = 1e9


def shortage(name: str, file_bytes: int) -> str | None:
    """Return a line saying that a model needs more memory than is installed, or None if it fits."""
    needed, installed = file_bytes + WORKING_BYTES, installed_bytes()
    if needed <= installed:
        return None
    return say("models.no_memory", name=name, needed=needed / GIGABYTE, has=installed / GIGABYTE)


def installed_bytes() -> int:
    """Return this device's physical memory."""
    if sys.platform == "win32":
        kibibytes = ctypes.c_ulonglong()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kibibytes))
        return kibibytes.value * 1024
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
