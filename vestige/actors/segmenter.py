"""The segmenter: keeps the stored activity up to date, when no entry is being read."""

from contextlib import suppress

import trio

from vestige.actors.parts import Parts
from vestige.api.events import Stage
from vestige.core.errors import Refused
from vestige.features import activity_upkeep as upkeep
from vestige.store import activity, queue

LOOK_SECONDS = 60


async def segmenter(parts: Parts, with_learning: bool) -> None:
    """Each minute, expire old events and, if no entry is waiting, bring the modes up to date.

    Without consent it asks the store once, and sleeps until that is given.
    """
    while True:
        consented = await parts.store.read(activity.consented)
        if consented:
            await upkeep.tidy(parts)
            if with_learning and not await parts.store.read(queue.has_work, False):
                with suppress(Refused):  # it was switched off, or withdrawn, meanwhile
                    await upkeep.settle(parts)
        with trio.move_on_after(LOOK_SECONDS if consented else float("inf")):
            await parts.bells[Stage.SEGMENTING].wait()
