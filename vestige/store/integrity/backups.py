"""Copies of the store, each verified before it takes an older one's place. Every function blocks.

backups/7-312.db           the seventh, of 312 entries
backups/before-STEP.db     from before a migration; it isn't rotated out
backups/draft              a backup, or a rebuilt store, on its way
damaged-DAY-RANDOM/        what a recovery set aside
"""

import datetime as dt
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from vestige.core.errors import StoreTrouble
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
from vestige.store.integrity import checks

ASIDE = "????-??-??-??????"  # a day and a random part: no folder of the user's own is named so
KEPT = 2
CLOSING_SECONDS = 2  # closing the store writes to its file, but changes nothing
HOUR = 3600
ENTRIES_AN_HOUR = 1000  # a larger diary takes longer to copy, so it is copied less often


def newest_first(home: Path) -> list[Path]:
    """List the backups, newest first, with those from before migrations last."""
    before_migrations = sorted(home.glob("backups/before-*.db"), reverse=True)
    return [*(path for _, _, path in _rotating(home)), *before_migrations]


def newest_sound(home: Path) -> Path | None:
    """Return the newest backup that passes a full check, or None."""
    for backup in newest_first(home):
        with (
            suppress(Damaged),
            translating_errors(home),
            checks.open_read_only(backup, still=True) as db,
        ):
            if checks.steps_done(db, home):
                checks.verify_a_copy(db, home)
                return backup
    return None


def made(backup: Path) -> dt.datetime:
    """Return when a backup was made."""
    return dt.datetime.fromtimestamp(backup.stat().st_mtime, dt.UTC)


def set_aside(home: Path) -> list[Path]:
    """List the folders in which recoveries left damaged files."""
    return sorted({file.parent for file in home.glob(f"damaged-{ASIDE}/*")})


def is_due(home: Path, entries: int) -> bool:
    """Return whether a backup is due for a diary that now has this many entries.

    It is if there is none, the diary has grown by over a tenth, or it has changed and the last is
    old (1 to 24 hours, by size). None is due while the disk is short of room.
    """
    if shutil.disk_usage(home).free < 2 * size(home / FILE_NAME):
        return False  # the last of the room is for entries
    for _, then, path in _rotating(home)[:1]:
        copied = path.stat().st_mtime
        written = (
            file.stat().st_mtime for file in (home / FILE_NAME, home / LOG_NAME) if size(file)
        )
        changed = max(written) > copied + CLOSING_SECONDS
        hours, age = min(max(entries / ENTRIES_AN_HOUR, 1), 24), time.time() - copied
        return entries > then + then // 10 or (changed and age > hours * HOUR) or age < 0
    return entries > 0


def rotate(home: Path) -> None:
    """Make a new backup, and delete all but the newest KEPT. Those from before migrations stay.

    If another process made one while this waited for the lock, no second one is made.
    """
    before = _rotating(home)
    with locks.exclusive(home, "backups"):
        if _rotating(home) == before:  # or another process has just done it
            _back_up(home)
        for _, _, path in _rotating(home)[KEPT:]:
            path.unlink()


def before_migration(home: Path, step: str) -> None:
    """Make a backup that is named for the schema step about to be taken."""
    with locks.exclusive(home, "backups"):
        _back_up(home, f"before-{step}")


def replace_all(home: Path, and_set_aside: bool = True) -> None:
    """Make one new backup and delete every older one, as a deletion requires.

    With `and_set_aside`, the damaged files that recoveries left go too. The last backup goes only
    once the new one is there, however full the disk is.
    """
    with locks.exclusive(home, "backups"):
        try:
            fresh = _back_up(home)
        except Damaged:  # then the backups are the way back, and a recovery leaves the words out
            raise
        except StoreTrouble:  # no room
            for path in newest_first(home)[1:]:
                path.unlink()
            fresh = _back_up(home)
        for path in {*newest_first(home)} - {fresh}:
            path.unlink()
        for folder in set_aside(home) if and_set_aside else ():
            shutil.rmtree(folder)


def new_draft(home: Path) -> Path:
    """Create the empty file that a backup is built in. The caller holds the "backups" lock.

    It always has the same name, so that what a kill left goes with the next.
    """
    draft = home / "backups" / "draft"
    draft.unlink(missing_ok=True)
    create_private(draft)
    return draft


def _back_up(home: Path, name: str | None = None) -> Path:
    """Copy the store, verify the copy, give it its final name, and return its path."""
    with translating_errors(home):
        draft = new_draft(home)
        try:
            with checks.open_read_only(home / FILE_NAME) as store:
                store.execute("VACUUM INTO ?", [draft.absolute().as_uri()])
            with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
                checks.verify(copy, home)
                [(entries,)] = copy.execute("SELECT count(*) FROM entries")
            serial = max((serial for serial, _, _ in _rotating(home)), default=0) + 1
            publish(draft, path := draft.with_name(f"{name or f'{serial}-{entries}'}.db"))
            return path
        finally:
            draft.unlink(missing_ok=True)


def _rotating(home: Path) -> list[tuple[int, int, Path]]:
    """List the ordinary backups as (number, entry count, path).

    Newest first. They are numbered and not dated, since a clock can be set back.
    """
    names = ((*path.stem.partition("-"), path) for path in home.glob("backups/*.db"))
    found = [(int(a), int(b), path) for a, _, b, path in names if a.isdecimal() and b.isdecimal()]
    return sorted(found, reverse=True)
