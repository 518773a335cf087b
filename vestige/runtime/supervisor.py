"""Supervision: a stage that crashes is started again, and its work goes back in the queue."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio
from aiosqlite import Connection

from vestige.api.events import Stage, Stalled
from vestige.core.errors import StoreTrouble, VestigeError, unwrap_group
from vestige.core.reading.jobs import MAX_INTERRUPTIONS
from vestige.device.crashes import redacted_traceback
from vestige.runtime.context import EngineContext
from vestige.store.audio import recordings
from vestige.store.work import queue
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


async def supervise(stage: Stage, actors: Actors, context: EngineContext) -> None:
    """Run a stage until cancelled. If it crashes, put its work back in the queue and restart it.

    After a VestigeError, or too many crashes, publish Stalled and wait for its bell first.
    """
    crashes: list[float] = []
    try:
        while True:
            error = await _run(stage, actors, context)
            crashed = not isinstance(error, VestigeError)
            with suppress(StoreTrouble):
                await _release(stage, context, interrupted=crashed)
            reason = str(error)
            if crashed:
                log.error("%s crashed with this:\n%s", stage, redacted_traceback(error))
                now = trio.current_time()
                crashes = [when for when in crashes if when > now - RESTART_SECONDS] + [now]
                if len(crashes) <= RESTARTS:
                    continue
                reason = say("errors.keeps_failing", stage=stage, error=type(error).__name__)
            context.events.publish(Stalled(stage, reason))
            await context.bells[stage].wait()
    finally:  # an orderly stop isn't held against the entries in hand
        with trio.CancelScope(shield=True), suppress(StoreTrouble):
            await _release(stage, context, interrupted=False)


async def _run(stage: Stage, actors: Actors, context: EngineContext) -> BaseException:
    """Run a stage's actors until they fail, as is their only way to end, and return the error."""
    try:
        await _release(stage, context, interrupted=False)  # a full disk may have refused it before
        await actors()
    except Exception as failure:
        return unwrap_group(failure)
    return RuntimeError(f"{stage} ended")


async def _release(stage: Stage, context: EngineContext, *, interrupted: bool) -> None:
    """Put the work that this stage has claimed back in the queue."""
    if stage in _RELEASE:
        await context.store.write(_RELEASE[stage], context.owner, interrupted)
