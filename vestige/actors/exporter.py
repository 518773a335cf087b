"""The exporter: renews the automatic export once the diary has been left alone for a while."""

from contextlib import suppress

import trio

from vestige.actors.exporting import renew
from vestige.actors.parts import Parts
from vestige.core.errors import StoreTrouble
from vestige.store import exports

LULL_SECONDS = 20
RETRY_SECONDS = 120


async def exporter(parts: Parts) -> None:
    """Renew the automatic export at the start, and after each change that is followed by a lull."""
    seen, first = None, True
    while True:
        pause = LULL_SECONDS
        with suppress(StoreTrouble):  # the renewal stays due, and the next round tries again
            before, seen = seen, await parts.store.read(exports.keeping)
            if (first or seen == before) and (kept := await renew(parts)) and kept.trouble:
                pause = RETRY_SECONDS
        first = False
        await trio.sleep(pause)
