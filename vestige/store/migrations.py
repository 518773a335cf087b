"""The schema, as the named steps in schema/ that built it. A released step is never changed."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from aiosqlite import Connection

from vestige.store.sql import scalar, transaction

APPLICATION_ID = int.from_bytes(b"VSTG")

MIGRATIONS = {step.stem: step for step in sorted(Path(__file__).with_name("schema").glob("*.sql"))}


async def migrate(db: Connection) -> None:
    """Apply the schema steps that the store lacks, all in one transaction."""
    if (done := await scalar(db, "PRAGMA user_version")) == len(MIGRATIONS):
        return
    async with transaction(db, writing=True):
        for step in list(MIGRATIONS.values())[done:]:
            for statement in _statements(step.read_text(encoding="utf-8")):
                await db.execute(statement)
        await db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        await db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """Split an SQL script into statements, since `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
