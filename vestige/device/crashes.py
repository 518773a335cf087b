"""What a crash leaves behind: all that helps to mend it, and none of the user's words."""

import os
import re
import resource
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

# How Android's linker, macOS's and glibc's begin their complaints, and SQLite without FTS5.
_LOADING_FAULT = re.compile(r"dlopen\b|undefined symbol: |\S+\.so[.\d]*: |no such module: ")


def redacted_traceback(error: BaseException) -> str:
    """Format the tracebacks of an error and its causes, less whatever could quote an entry."""
    errors, told = [error], ""
    for each in errors:
        told += "".join(traceback.format_tb(each.__traceback__))
        told += f"{type(each).__name__}: {_safe_message(each)}".removesuffix(": ") + "\n"
        cause = each.__cause__ if each.__suppress_context__ else each.__context__
        within = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        errors += [other for other in (*within, cause) if other and other not in errors]
    return told


def redact_crashes(record: Path | None = None) -> None:
    """Turn off core dumps, and redact uncaught exceptions. The latest is also kept in `record`."""

    def report(error: BaseException | None) -> None:
        if error and not isinstance(error, SystemExit):
            told = f"Traceback (without the user's words):\n{redacted_traceback(error)}"
            print(told, end="", file=sys.stderr)
            if record:
                with suppress(OSError):
                    record.write_text(told, encoding="utf-8", errors="replace")

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # Linux ignores that limit when it hands dumps to a crash reporter
        Path("/proc/self/coredump_filter").write_text("0")
    sys.excepthook = lambda kind, error, place: report(error)
    threading.excepthook = lambda failure: report(failure.exc_value)
    sys.unraisablehook = lambda failure: report(failure.exc_value)


def crash_record(home: Path, process: str) -> Path:
    """Return the file that keeps a process's last crash. It is beside the data folder."""
    return home.with_name(f"{process}-crash.txt")


def _safe_message(error: BaseException) -> str:
    """Return what of an error's message comes from the code or the system alone, or ""."""
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return os.strerror(error.errno)  # without the file's name, which may be a note's title
    if isinstance(error, ImportError | NameError):
        return str(error)
    sqlite_code = getattr(error, "sqlite_errorname", "")
    from_loader = sqlite_code or isinstance(error, OSError | AttributeError)
    if from_loader and _LOADING_FAULT.match(str(error)):
        return str(error)
    if isinstance(error, AttributeError):
        frames = traceback.walk_tb(error.__traceback__)
        if any(error.name in frame.f_code.co_names for frame, _ in frames):
            return f"{type(error.obj).__name__} has no {error.name}"
    return sqlite_code or getattr(error, "classname", None) or ""  # pyjnius names Java's class
