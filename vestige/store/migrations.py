"""The schema, as the named steps in schema/ that built it. A released step is never changed."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from aiosqlite import Connection

from vestige.core.errors import StoreTrouble
from vestige.store.files import create_private
from vestige.store.sql import scalar, transaction

APPLICATION_ID = int.from_bytes(b"VSTG")

MIGRATIONS = {step.stem: step for step in sorted(Path(__file__).with_name("schema").glob("*.sql"))}


async def version(db: Connection, path: Path) -> int:
    """How many steps this store has had. One that isn't ours to change is refused."""
    done: int = await scalar(db, "PRAGMA user_version")
    if done > len(MIGRATIONS):
        raise StoreTrouble("errors.store.newer", folder=path.parent)
    return done


def backups(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{path.name}.before-*"))


async def migrate(db: Connection, path: Path) -> None:
    """Bring the store up to date in one transaction, with a backup first."""
    done = await version(db, path)
    if done == len(MIGRATIONS):
        return
    if done:
        backup = path.with_name(f"{path.name}.before-{list(MIGRATIONS)[done]}")
        backup.unlink(missing_ok=True)
        create_private(backup)
        await db.execute("VACUUM INTO ?", [str(backup)])
    async with transaction(db, writing=True):
        # Asked again under the lock: another process may have just done it.
        for step in list(MIGRATIONS.values())[await version(db, path) :]:
            for statement in _statements(step.read_text(encoding="utf-8")):
                await db.execute(statement)
        await db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        await db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """One at a time, since `executescript` would commit the transaction that they belong to."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
