"""Keeping the user's words out of what a crash leaves behind."""

import resource
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path


def without_words(error: BaseException) -> str:
    """An exception's message may quote an entry, so this has only its type and its place."""
    told = "".join(traceback.format_tb(error.__traceback__)) + f"{type(error).__name__}\n"
    within = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    return "".join([told, *map(without_words, within)])


def crash_without_words() -> None:
    """From now on this process dumps no memory, and an uncaught exception shows no message."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # Linux ignores that limit when it hands dumps to a crash reporter
        Path("/proc/self/coredump_filter").write_text("0")
    sys.excepthook = lambda kind, error, place: _report(error)
    threading.excepthook = lambda failure: _report(failure.exc_value)
    sys.unraisablehook = lambda failure: _report(failure.exc_value)


def _report(error: BaseException | None) -> None:
    if error and not isinstance(error, SystemExit):
        print(f"Traceback (without messages):\n{without_words(error)}", end="", file=sys.stderr)
