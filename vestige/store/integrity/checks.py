"""Whether a store can be trusted. Nothing here writes to it, and every function blocks."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from vestige.core.entries import Entry, Recording
from vestige.core.errors import StoreTrouble
from vestige.core.patterns.pattern import Pattern
from vestige.core.settings import Settings
from vestige.core.tags.rules import TagRule
from vestige.store.files import BUSY_SECONDS, Damaged
from vestige.store.migrations import APPLICATION_ID, MIGRATIONS

IN_MEMORY = (
    "PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;"  # for a copy: no other files
)
RECORDS = {
    "entries": Entry,
    "recordings": Recording,
    "patterns": Pattern,
    "settings": Settings,
    "tag_rules": TagRule,
}


@contextmanager
def open_read_only(path: Path, *, still: bool = False) -> Iterator[sqlite3.Connection]:
    """Open a database file read-only.

    A file that is `still` has no log and no writer, so it is read with no files beside it.
    """
    address = f"{path.absolute().as_uri()}?{'immutable=1' if still else 'mode=ro'}"
    with closing(sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS)) as db:
        db.execute("PRAGMA temp_store = MEMORY")
        yield db


def steps_done(db: sqlite3.Connection, home: Path) -> int:
    """Return how many schema steps a store has had. Refuse a newer release's, or another app's."""
    [(done, application)] = db.execute("SELECT * FROM pragma_user_version, pragma_application_id")
    if done > len(MIGRATIONS) and application == APPLICATION_ID:
        raise StoreTrouble("errors.store.newer", folder=home)
    names = tables(db)
    if (names or done) and (application != APPLICATION_ID or done < 1):
        raise Damaged(home, "header" if {"tombstones", "unscrubbed"} <= {*names} else "foreign")
    return int(done)


def verify(copy: sqlite3.Connection, home: Path) -> None:
    """Check every page and record of a database, and raise if any is damaged.

    It must be a copy, since the check of the search index counts as a write.
    """
    if not (done := steps_done(copy, home)):
        return
    copy.executescript(IN_MEMORY)
    if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise Damaged(home, "pages")
    copy.execute("INSERT INTO words (words) VALUES ('integrity-check')")
    kinds = RECORDS if done == len(MIGRATIONS) else {}  # a step may be about to rewrite them
    for table in tables(copy):
        decode, names = msgspec.json.Decoder(kinds.get(table, Any)).decode, columns(copy, table)
        body = "body" if "body" in names else "NULL"
        for record, *_ in copy.execute(f"SELECT {body}, * FROM {table}"):  # all text gets decoded
            if record is not None:
                decode(str(record))


def verify_a_copy(db: sqlite3.Connection, home: Path) -> None:
    """Copy a database into memory, and `verify` the copy."""
    with closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        verify(copy, home)


def tables(db: sqlite3.Connection) -> list[str]:
    """List a database's tables, without SQLite's own and those behind the search index."""
    query = """SELECT name FROM pragma_table_list
               WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"""
    return [name for (name,) in db.execute(query)]


def columns(db: sqlite3.Connection, table: str) -> list[str]:
    """List a table's column names."""
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
