"""The archivist: backs the store up, and stops the engine once the store is known to be damaged."""

from contextlib import suppress

import trio

from vestige.core.errors import StoreTrouble
from vestige.runtime.context import EngineContext
from vestige.store import entries, erasure
from vestige.store.database import Store
from vestige.store.integrity import backups, preflight

FIRST_SECONDS = 5  # the start, and a first capture, have the disk to themselves
EVERY_SECONDS = 120


async def archivist(context: EngineContext) -> None:
    """Every two minutes, finish any owed scrub and back up if due.

    When a step meets what looks like damage, check the whole store at once, and raise if it is so.
    """
    store, pause = context.store, FIRST_SECONDS
    while True:
        with trio.move_on_after(pause):
            await store.doubted.wait()
        pause, damage = EVERY_SECONDS, None
        with suppress(StoreTrouble):  # a backup stays due, and damage shows as a doubt
            if store.doubted.is_set():
                store.doubted = trio.Event()
                damage = await store.beside(preflight.diagnose, store.folder)
            else:
                await erasure.scrub(store)  # one that the disk had no room for
                await back_up_if_due(store)
        if damage:
            raise damage


async def back_up_if_due(store: Store) -> None:
    """Make a new backup if `backups.is_due` calls for one."""
    if await is_due(store):
        await store.beside(backups.rotate, store.folder)


async def is_due(store: Store) -> bool:
    """Return whether the diary has changed enough since the last backup to need another."""
    return await store.beside(backups.is_due, store.folder, await store.read(entries.count))
