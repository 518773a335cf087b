"""The files of the data folder, which only their user can read, and what can go wrong with them."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from vestige.core.errors import StoreTrouble
from vestige.wording import say

FILE_NAME = "vestige.db"
LOG_NAME = f"{FILE_NAME}-wal"
BUSY_SECONDS = 30
FULL_BYTES = 1 << 16

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_CANTOPEN: "read_only",
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_IOERR: "other",
}
_OS_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
    errno.EACCES: "read_only",
    errno.EROFS: "read_only",
}
# SQLite has no code for a spoilt record. The second goes on to quote it, so neither is passed on.
_SPOILT_RECORD = ("malformed JSON", "Could not decode to UTF-8")


class Damaged(StoreTrouble):
    """The store can't be trusted. `sign` names what gave it away, in the wording files."""

    def __init__(self, folder: Path, sign: str) -> None:
        if sign == "missing":  # which the user may have meant
            super().__init__("errors.store.missing", folder=folder)
        else:
            super().__init__(
                "errors.store.damaged", folder=folder, sign=say(f"doctor.signs.{sign}")
            )
        self.sign = sign


def create_private(path: Path) -> None:
    """Make an empty file, and its folder, that only their user can read, unless they exist."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():  # closing any handle on an open database would drop its locks
        path.touch(mode=0o600)


def publish(draft: Path, path: Path) -> None:
    """Rename a finished file, so that after a power cut it is there whole or not at all."""
    _flush(draft)
    draft.replace(path)
    _flush(path.parent)


def reserve_space(home: Path) -> None:
    """Create a small spare file if there is room, or delete it if the disk is full.

    A store can't be opened, even to be read, without a little room. So some is held back.
    """
    spare = home / "spare"
    with suppress(OSError):
        if shutil.disk_usage(home).free < FULL_BYTES:
            spare.unlink()
        elif not size(spare) and shutil.disk_usage(home).free > 4 * FULL_BYTES:
            create_private(spare)
            spare.write_bytes(os.urandom(FULL_BYTES))  # zeros might be compressed away


def size(path: Path) -> int:
    """Return a file's size in bytes, or 0 if it doesn't exist."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


@contextmanager
def translating_errors(folder: Path) -> Iterator[None]:
    """Turn disk and SQLite failures into StoreTrouble or Damaged. Mistakes in SQL pass through."""
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(folder, "records") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise Damaged(folder, "header") from error
        if code == sqlite3.SQLITE_CORRUPT:
            raise Damaged(folder, "pages") from error
        if str(error).startswith(_SPOILT_RECORD):
            raise Damaged(folder, "records") from error
        if (cause := _SQLITE_CAUSES.get(code)) is None:
            raise
        if code == sqlite3.SQLITE_IOERR and shutil.disk_usage(folder).free < FULL_BYTES:
            cause = "full"
        raise StoreTrouble(f"errors.store.{cause}", folder=folder, reason=error) from error
    except OSError as error:
        cause = _OS_CAUSES.get(error.errno, "other")
        raise StoreTrouble(f"errors.store.{cause}", folder=folder, reason=error.strerror) from error


def _flush(path: Path) -> None:
    """Wait until a file or folder is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
