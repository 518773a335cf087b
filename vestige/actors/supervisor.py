"""Supervision: a stage that crashes is started again, and its work goes back in the queue."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio
from aiosqlite import Connection

from vestige.actors.parts import Parts
from vestige.api.events import Stage, Stalled
from vestige.core.errors import StoreTrouble, VestigeError, sole
from vestige.core.jobs import MAX_INTERRUPTIONS
from vestige.device.crashes import without_words
from vestige.store import queue, recordings
from vestige.wording import say

Actors = Callable[[], Awaitable[None]]

# Enough for an entry that crashes its stage every time to be set aside before the stage gives up.
RESTARTS = MAX_INTERRUPTIONS + 2
RESTART_SECONDS = 60

_RELEASE: dict[Stage, Callable[[Connection, str, bool], Awaitable[None]]] = {
    Stage.TRANSCRIBING: recordings.release,
    Stage.READING: queue.release,
}

log = logging.getLogger(__name__)


async def supervise(stage: Stage, actors: Actors, parts: Parts) -> None:
    """Run a stage, and restart it if it crashes. If that can't help, say why and wait."""
    crashes: list[float] = []
    try:
        while True:
            error = await _run(stage, actors, parts)
            crashed = not isinstance(error, VestigeError)
            with suppress(StoreTrouble):
                await _release(stage, parts, interrupted=crashed)
            reason = str(error)
            if crashed:
                log.error("%s crashed with this:\n%s", stage, without_words(error))
                now = trio.current_time()
                crashes = [when for when in crashes if when > now - RESTART_SECONDS] + [now]
                if len(crashes) <= RESTARTS:
                    continue
                reason = say("errors.keeps_failing", stage=stage, error=type(error).__name__)
            parts.events.publish(Stalled(stage, reason))
            await parts.bells[stage].wait()
    finally:  # an orderly stop isn't held against the entries in hand
        with trio.CancelScope(shield=True), suppress(StoreTrouble):
            await _release(stage, parts, interrupted=False)


async def _run(stage: Stage, actors: Actors, parts: Parts) -> BaseException:
    """Run a stage's actors until they fail, as is their only way to end, and return the error."""
    try:
        await _release(stage, parts, interrupted=False)  # a full disk may have refused it before
        await actors()
    except Exception as failure:
        return sole(failure)
    return RuntimeError(f"{stage} ended")


async def _release(stage: Stage, parts: Parts, *, interrupted: bool) -> None:
    """Put the work that this stage has claimed back in the queue."""
    if stage in _RELEASE:
        await parts.store.write(_RELEASE[stage], parts.owner, interrupted)
