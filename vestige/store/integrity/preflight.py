"""What is looked at before a store is opened, since opening it may write to it. It all blocks.

Reading every page would slow each start. So an empty file, `checked`, bears the time at which
Vestige last wrote to the store, which is read through only if that is gone or doesn't match.
"""

import os
from contextlib import suppress
from pathlib import Path

from vestige.store import locks
from vestige.store.files import (
    FILE_NAME,
    LOG_NAME,
    Damaged,
    create_private,
    publish,
    size,
    translating_errors,
)
from vestige.store.integrity import backups, checks, wal

REBUILT = "rebuilt.db"
_CHECKED = "checked"


def check_before_open(home: Path, *, alone: bool, thorough: bool = False) -> int:
    """Return how many schema steps a store has had, or 0 if it is new. Raise Damaged if unsafe.

    It is read in full only if `thorough` or not known to be sound. If `alone` (no other process has
    it open), an unfinished recovery is completed first. The caller holds the "opening" lock.
    """
    path, checked = home / FILE_NAME, home / _CHECKED
    if alone:
        swap_in_rebuilt(home)
        _make_private(home)
    if size(path) < wal.PAGE:  # SQLite would start afresh, and delete the log
        emptied = path.exists() and checked.exists()
        if emptied or size(path) or size(home / LOG_NAME) or backups.newest_first(home):
            raise Damaged(home, "short" if size(path) else "empty" if path.exists() else "missing")
        return 0
    if alone and wal.read(home / LOG_NAME).damaged:
        raise Damaged(home, "log")
    thorough |= not checked.exists() or (alone and _modified_ns(checked) != _modified_ns(path))
    with checks.open_read_only(path, still=alone and not size(home / LOG_NAME)) as db:
        done = checks.steps_done(db, home)
        if not done and backups.newest_first(home):
            raise Damaged(home, "empty")
        if thorough:
            mark_unverified(home)
            checks.verify_a_copy(db, home)
            mark_verified(home)
    return done


def diagnose(home: Path) -> Damaged | None:
    """Take the "opening" lock, read the whole store, and return its damage, if any."""
    with translating_errors(home), locks.exclusive(home, "opening"):
        return find_damage(home)


def find_damage(home: Path) -> Damaged | None:
    """Read the whole store, whether or not it would open, and return its damage, if any."""
    try:
        with translating_errors(home):
            check_before_open(home, alone=not locks.live_owners(home), thorough=True)
    except Damaged as damage:
        return damage
    return None


def mark_verified(home: Path) -> None:
    """Record that the store is sound as it is now, so that the next start skips the full check."""
    with suppress(OSError):
        create_private(home / _CHECKED)
    refresh_verified(home)


def refresh_verified(home: Path) -> None:
    """Move the verified mark, if there is one, up to the store's latest write."""
    with suppress(OSError):
        if (written := _modified_ns(home / FILE_NAME)) != _modified_ns(home / _CHECKED):
            os.utime(home / _CHECKED, ns=(written, written))


def mark_unverified(home: Path) -> None:
    """Remove the verified mark, so that the next start reads the whole store."""
    with suppress(OSError):
        (home / _CHECKED).unlink()


def swap_in_rebuilt(home: Path) -> None:
    """Move the damaged files aside and put a rebuilt store in their place, if one waits.

    The last step of a recovery. If it is cut short, the next start goes on with it.
    """
    for rebuilt in home.glob(f"*-{backups.ASIDE}/{REBUILT}"):
        for name in (f"{FILE_NAME}-journal", LOG_NAME, FILE_NAME):
            with suppress(FileNotFoundError):
                (home / name).rename(rebuilt.with_name(name))
        (home / f"{FILE_NAME}-shm").unlink(missing_ok=True)
        publish(rebuilt, home / FILE_NAME)


def _make_private(home: Path) -> None:
    """Make the store's files private to their user.

    A store that was copied here may be open to others, and SQLite's files take on its mode.
    """
    for path in (home / FILE_NAME, *home.glob(f"{FILE_NAME}-*")):
        with suppress(OSError):  # some file systems have no modes
            path.chmod(path.stat().st_mode & 0o600 if path.name == FILE_NAME else 0o600)


def _modified_ns(path: Path) -> int:
    """Return a file's modification time in nanoseconds."""
    return path.stat().st_mtime_ns
