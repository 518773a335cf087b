"""The exporter: renews the kept export once the diary has been left alone for a while."""

from contextlib import suppress

import trio

from vestige.core.errors import StoreTrouble
from vestige.operations.exporting import update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store.transfer import exports

LULL_SECONDS = 20
RETRY_SECONDS = 120


async def exporter(context: EngineContext) -> None:
    """Renew the kept export if it is stale: at the start, and after each pause in changes."""
    seen, first = None, True
    while True:
        pause = LULL_SECONDS
        with suppress(StoreTrouble):  # the renewal stays due, and the next round tries again
            before, seen = seen, await context.store.read(exports.kept_export_state)
            if (
                (first or seen == before)
                and (kept := await update_kept_export(context))
                and kept.trouble
            ):
                pause = RETRY_SECONDS
        first = False
        await trio.sleep(pause)
