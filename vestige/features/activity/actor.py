"""The segmenter: keeps the stored activity up to date, when no entry is being read."""

from contextlib import suppress

import trio

from vestige.api.events import Stage
from vestige.core.errors import Refused
from vestige.features.activity import operations as upkeep
from vestige.features.activity.store import queries
from vestige.runtime.context import EngineContext
from vestige.store.work import queue

LOOK_SECONDS = 60


async def segmenter(context: EngineContext, with_learning: bool) -> None:
    """Each minute, expire old events, release held callouts and, if idle, update the modes.

    The modes are updated only `with_learning`, and when no entry is waiting. Without consent it
    asks the store once, and sleeps until that is given.
    """
    while True:
        consented = await context.store.read(queries.load_if_consented)
        if consented:
            await upkeep.expire_and_release(context)
            if with_learning and not await context.store.read(queue.has_work, False):
                with suppress(Refused):  # it was switched off, or withdrawn, meanwhile
                    await upkeep.recut_and_learn(context)
        with trio.move_on_after(LOOK_SECONDS if consented else float("inf")):
            await context.bells[Stage.SEGMENTING].wait()
