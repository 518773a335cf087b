"""Keeping the user's words out of what a crash leaves behind."""

import resource
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path


def redacted_traceback(error: BaseException) -> str:
    """Format a traceback without the exception's message, which may quote an entry."""
    told = "".join(traceback.format_tb(error.__traceback__)) + f"{type(error).__name__}\n"
    within = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    return "".join([told, *map(redacted_traceback, within)])


def redact_crashes() -> None:
    """Turn off core dumps, and have uncaught exceptions print no message."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # Linux ignores that limit when it hands dumps to a crash reporter
        Path("/proc/self/coredump_filter").write_text("0")
    sys.excepthook = lambda kind, error, place: _report(error)
    threading.excepthook = lambda failure: _report(failure.exc_value)
    sys.unraisablehook = lambda failure: _report(failure.exc_value)


def _report(error: BaseException | None) -> None:
    """Print an uncaught exception's traceback, without its message."""
    if error and not isinstance(error, SystemExit):
        print(
            f"Traceback (without messages):\n{redacted_traceback(error)}", end="", file=sys.stderr
        )
