"""The one owner of the database. It takes whole transactions, one at a time."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple

import aiosqlite
import anyio
import trio
from aiosqlite import Connection
from anyio.from_thread import BlockingPortal, start_blocking_portal

from vestige.store.files import create_private, named_troubles
from vestige.store.migrations import migrate, version
from vestige.store.sql import rows, transaction

T = TypeVar("T")
Args = TypeVarTuple("Args")

FILE_NAME = "vestige.db"
BUSY_SECONDS = 30

# At DEBUG it logs every statement with its parameters, which are the user's words.
logging.getLogger("aiosqlite").setLevel(logging.WARNING)


class Store:
    """Runs a step (an async function of a connection) as one transaction, off trio's thread.

    aiosqlite needs asyncio, so the steps run behind a portal. A step that has begun always ends,
    whatever is cancelled.
    """

    def __init__(self, folder: Path, portal: BlockingPortal, db: Connection) -> None:
        self.folder = folder
        self._portal = portal
        self._db = db
        self._turn = trio.CapacityLimiter(1)

    async def read(self, step: Callable[[Connection, *Args], Awaitable[T]], *args: *Args) -> T:
        return await self._run(lambda: step(self._db, *args), writing=False)

    async def write(self, step: Callable[[Connection, *Args], Awaitable[T]], *args: *Args) -> T:
        return await self._run(lambda: step(self._db, *args), writing=True)

    async def maintain(self, step: Callable[[Connection], Awaitable[T]]) -> T:
        """Run a step that SQLite refuses inside a transaction, such as a VACUUM."""
        with named_troubles(self.folder):
            call = self._portal.call
            return await trio.to_thread.run_sync(call, step, self._db, limiter=self._turn)

    async def _run(self, step: Callable[[], Awaitable[T]], *, writing: bool) -> T:
        async def whole(db: Connection) -> T:
            async with transaction(db, writing=writing):
                return await step()

        return await self.maintain(whole)


@asynccontextmanager
async def open_store(folder: Path) -> AsyncIterator[Store]:
    with start_blocking_portal("asyncio") as portal:
        with named_troubles(folder), trio.CancelScope(shield=True):
            db = await trio.to_thread.run_sync(portal.call, _connect, folder / FILE_NAME)
        try:
            yield Store(folder, portal, db)
        finally:
            portal.call(db.close)


async def _connect(path: Path) -> Connection:
    create_private(path)  # SQLite gives its log the same mode
    db = await aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS)
    try:
        await version(db, path)
        await _use_wal(db)
        await db.executescript(
            "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY"
        )
        await migrate(db, path)
    except BaseException:
        await db.close()
        raise
    return db


async def _use_wal(db: Connection) -> None:
    """SQLite doesn't wait its turn for this one, so two first starts at once need a retry."""
    for tries_left in reversed(range(100)):
        try:
            await rows(db, "PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            await anyio.sleep(0.05)
