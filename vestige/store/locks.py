"""File locks that say which processes have the store open, and keep them out of each other's way.

The system drops a file lock the moment its process ends, however it ends, so there is never a
lease to wait out.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vestige.core.entries import new_id
from vestige.core.errors import StoreTrouble
from vestige.store.files import BUSY_SECONDS, create_private, translating_errors


@contextmanager
def exclusive(home: Path, at: str) -> Iterator[None]:
    """Hold the lock named `at` against all other processes and threads, or raise StoreTrouble."""
    lock = _lock(home / f"{at}.lock")
    try:
        lock.acquire(timeout=BUSY_SECONDS, poll_interval=0.005)
    except Timeout:
        raise StoreTrouble("errors.store.locked") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_owner(home: Path) -> Iterator[str]:
    """Yield a new name for this process's claims, which counts as alive until the block ends.

    The caller holds the "opening" lock, as does a caller of `live_owners`.
    """
    owner = new_id()
    with _lock(_owner_lock_path(home, owner)).acquire(blocking=False):
        try:
            yield owner
        finally:
            with suppress(OSError):
                _owner_lock_path(home, owner).unlink()


def live_owners(home: Path) -> list[str]:
    """Return the owner names of the processes that have the store open."""
    return [mark.stem for mark in home.glob("running/*.lock") if not is_dead(home, mark.stem)]


def is_dead(home: Path, owner: str) -> bool:
    """Return whether an owner's process has ended, and if so delete the files that it left."""
    mark = _owner_lock_path(home, owner)
    with translating_errors(home), suppress(Timeout), _lock(mark).acquire(blocking=False):
        for note in mark.parent.glob(f"{owner}.*.part"):
            draft = Path(os.fsdecode(note.read_bytes()), note.name.removeprefix(owner))
            with suppress(OSError):  # its disk may have gone
                draft.unlink()
            note.unlink()
        mark.unlink(missing_ok=True)
        return True
    return False


@contextmanager
def draft_in(folder: Path, home: Path, owner: str) -> Iterator[Path]:
    """Yield a path for an unfinished file in `folder`, which is deleted if its owner dies."""
    name = f".vestige-{new_id()}.part"
    note = _owner_lock_path(home, owner).with_name(f"{owner}{name}")
    with suppress(OSError):  # a full disk mustn't stop an export to another
        create_private(note)
        note.write_bytes(os.fsencode(folder))
    try:
        yield folder / name
    finally:
        with suppress(OSError):
            note.unlink()


def _owner_lock_path(home: Path, owner: str) -> Path:
    """Return the path of the lock file that an owner holds while it lives."""
    return home / "running" / f"{owner}.lock"


def _lock(path: Path) -> FileLock:
    """Return a private FileLock at this path, creating its folder."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(path, mode=0o600, thread_local=False)
