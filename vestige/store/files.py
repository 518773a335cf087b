"""Files that only their user can read, and what it means when one can't be written."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vestige.core.errors import StoreTrouble

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_CANTOPEN: "read_only",
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_CORRUPT: "corrupt",
    sqlite3.SQLITE_NOTADB: "corrupt",
    sqlite3.SQLITE_IOERR: "other",
}
_OS_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "full",
    errno.EACCES: "read_only",
    errno.EROFS: "read_only",
}


def create_private(path: Path) -> None:
    """Make an empty file, and its folder, unless they exist."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():  # closing any handle on an open database would drop its locks
        path.touch(mode=0o600)


@contextmanager
def named_troubles(folder: Path) -> Iterator[None]:
    """Turn what the disk can do to us into one line. A mistake in our SQL stays what it is."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _SQLITE_CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise StoreTrouble(f"errors.store.{cause}", folder=folder, reason=error) from error
    except OSError as error:
        cause = _OS_CAUSES.get(error.errno, "other")
        raise StoreTrouble(f"errors.store.{cause}", folder=folder, reason=error.strerror) from error
