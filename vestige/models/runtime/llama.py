"""Starting llama.cpp, once in a process and without its log."""

import ctypes
from functools import cache
from typing import Any


@cache
def start_llama() -> Any:
    """Initialise llama.cpp once, and return the silent log callback that this keeps alive."""
    import llama_cpp as llama

    silence = llama.llama_log_callback(lambda level, text, data: None)
    llama.llama_log_set(silence, ctypes.c_void_p())
    llama.llama_backend_init()
    return silence
