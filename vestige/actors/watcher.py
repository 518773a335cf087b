"""The watcher: announces what another process, such as the command line, does to the diary."""

from contextlib import suppress

import trio

from vestige.api.events import ChangedElsewhere, EntriesDeleted
from vestige.core.errors import StoreTrouble
from vestige.runtime.context import EngineContext
from vestige.store import watching

LOOK_SECONDS = 1


async def watcher(context: EngineContext) -> None:
    """Poll the store, and publish an event when another process has changed it."""
    seen = None
    while True:
        with suppress(StoreTrouble):  # the next look sees all that this one would have
            before, seen = seen, await context.store.read(watching.snapshot, seen)
            if before and before.version != seen.version:
                if before.deletions != seen.deletions:
                    context.events.publish(EntriesDeleted(tuple(before.ids - seen.ids)))
                context.events.publish(ChangedElsewhere())
        await trio.sleep(LOOK_SECONDS)
