"""Starting llama.cpp, once in a process and without its log."""

import ctypes
import os
from functools import cache
from typing import Any


@cache
def start_llama() -> Any:
    """Returns the log callback that says nothing, which the cache keeps alive."""
    # OpenMP's threads spin while they wait for each other, by default for so long that a reading
    # takes ten times as long once another program wants a core. It reads this as it is loaded.
    os.environ.setdefault("GOMP_SPINCOUNT", "300")
    import llama_cpp as llama

    silence = llama.llama_log_callback(lambda level, text, data: None)
    llama.llama_log_set(silence, ctypes.c_void_p())
    llama.llama_backend_init()
    return silence
