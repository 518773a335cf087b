"""The one owner of the database. It takes whole transactions, one at a time."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple

import aiosqlite
import trio
from aiosqlite import Connection
from anyio.from_thread import BlockingPortal, start_blocking_portal

from vestige.store import locks
from vestige.store.files import (
    BUSY_SECONDS,
    Damaged,
    create_private,
    reserve_space,
    translating_errors,
)
from vestige.store.files import FILE_NAME as FILE_NAME
from vestige.store.integrity import backups, preflight
from vestige.store.migrations import MIGRATIONS, migrate
from vestige.store.sql import transaction

T = TypeVar("T")
Args = TypeVarTuple("Args")

# At DEBUG it logs every statement with its parameters, which are the user's words.
logging.getLogger("aiosqlite").setLevel(logging.WARNING)


class Store:
    """Runs a step (an async function of a connection) as one transaction, off trio's thread.

    aiosqlite needs asyncio, so the steps run behind a portal. A step that has begun always ends,
    whatever is cancelled.
    """

    def __init__(self, folder: Path, owner: str, portal: BlockingPortal, db: Connection) -> None:
        self.folder = folder
        self.owner = owner  # the name on this process's claims
        self.doubted = trio.Event()  # a step has met what looks like damage
        self._portal = portal
        self._db = db
        self._turn = trio.CapacityLimiter(1)

    async def read(self, step: Callable[[Connection, *Args], Awaitable[T]], *args: *Args) -> T:
        """Run a step in a read transaction, and return its result."""
        return await self._run(lambda: step(self._db, *args), writing=False)

    async def write(self, step: Callable[[Connection, *Args], Awaitable[T]], *args: *Args) -> T:
        """Run a step in a write transaction, and return its result once that is committed."""
        return await self._run(lambda: step(self._db, *args), writing=True)

    async def maintain(self, step: Callable[[Connection], Awaitable[T]]) -> T:
        """Run a step that SQLite refuses inside a transaction, such as a VACUUM."""

        def run() -> T:
            result = self._portal.call(step, self._db)
            preflight.refresh_verified(
                self.folder
            )  # a phone kills its apps, so there may be no close
            return result

        return await self.beside(run, limiter=self._turn)

    async def beside(
        self, work: Callable[[*Args], T], *args: *Args, limiter: trio.CapacityLimiter | None = None
    ) -> T:
        """Run blocking work on the store's files on a thread, and return its result.

        It doesn't take the connection, so reads and writes go on meanwhile. Disk and SQLite errors
        are raised as StoreTrouble or Damaged. Damaged also sets `doubted`, and marks the store
        unverified, so that the next start checks all of it.
        """
        try:
            with translating_errors(self.folder):
                return await trio.to_thread.run_sync(work, *args, limiter=limiter)
        except Damaged:
            preflight.mark_unverified(self.folder)
            self.doubted.set()
            raise

    async def _run(self, step: Callable[[], Awaitable[T]], *, writing: bool) -> T:
        """Run a step inside one transaction, when the connection is free."""

        async def whole(db: Connection) -> T:
            async with transaction(db, writing=writing):
                return await step()

        return await self.maintain(whole)


@asynccontextmanager
async def open_store(folder: Path) -> AsyncIterator[Store]:
    """Check, open and migrate the store in a folder, creating it if need be, and yield it.

    A store that is damaged, or isn't ours to change, is refused before anything writes to it.
    """
    with start_blocking_portal("asyncio") as portal, ExitStack() as stack:

        def open_in_turn() -> Store:
            with locks.exclusive(folder, "opening"):
                reserve_space(folder)
                done = preflight.check_before_open(folder, alone=not locks.live_owners(folder))
                owner = stack.enter_context(locks.new_owner(folder))
                if 0 < done < len(MIGRATIONS):
                    backups.before_migration(folder, list(MIGRATIONS)[done])
                stack.callback(preflight.refresh_verified, folder)
                db = portal.call(_connect, folder / FILE_NAME)
                stack.callback(portal.call, db.close)
                preflight.mark_verified(folder)
            return Store(folder, owner, portal, db)

        with translating_errors(folder), trio.CancelScope(shield=True):
            store = await trio.to_thread.run_sync(open_in_turn)
        yield store


async def _connect(path: Path) -> Connection:
    """Open the database with Vestige's pragmas, and bring its schema up to date."""
    create_private(path)  # SQLite gives its log the same mode
    db = await aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS)
    try:
        await db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY"
        )
        await migrate(db)
    except BaseException:
        await db.close()
        raise
    return db
