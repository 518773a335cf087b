"""Calls that wait for work to be done, whichever process does it."""

from collections.abc import Awaitable, Callable, Collection

import trio

from vestige.api.events import (
    CatchingUp,
    EntryChanged,
    Event,
    Indexed,
    Indexing,
    PatternsChanged,
    RecordingEnded,
    Screening,
    Stage,
    Stalled,
)
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp, CaughtUp, GetQueue
from vestige.core.entries import Entry, QueueStatus
from vestige.core.errors import Refused
from vestige.runtime.context import EngineContext
from vestige.store import entries, matching
from vestige.store.audio import recordings
from vestige.store.work import queue
from vestige.store.work.cleanup import clean_up_after_dead_owners

LOOK_SECONDS = 0.25  # another process's work makes no event here


async def get_queue(call: GetQueue, context: EngineContext) -> QueueStatus:
    """Return how many entries are in each state, and the recordings that wait."""
    return await context.store.read(queue.status)


async def await_transcript(call: AwaitTranscript, context: EngineContext) -> Entry | None:
    """Wait for a recording's entry. Return None for silence, and refuse if it failed."""

    async def ended() -> bool:
        recording = await context.store.read(recordings.get, call.recording.id)
        return recording is None or not recording.pending

    context.awaited.add(call.recording.entry)
    await _wait_until(ended, context, [Stage.TRANSCRIBING])
    if held := await context.store.read(recordings.get, call.recording.id):
        if held.failed:
            raise Refused("errors.not_transcribed", error=held.last_error)
        if not held.saved:
            return None
    return next(iter(await context.store.read(entries.by_ids, [call.recording.entry])), None)


async def await_reading(call: AwaitReading, context: EngineContext) -> Entry:
    """Wait until an entry is read and matched, or has failed, and return it."""
    entry = await context.store.read(entries.find, call.entry)
    stages = [Stage.READING, Stage.DETECTING]
    await _wait_until(lambda: context.store.read(queue.is_settled, entry.id), context, stages)
    return await context.store.read(entries.find, entry.id)


async def catch_up(call: CatchUp, context: EngineContext) -> CaughtUp:
    """Retry failed recordings, and wait until nothing is left to transcribe, read, screen or index.

    Return how many entries were read meanwhile, and how many entries and recordings failed.
    """
    before = call.since or await context.store.read(queue.status)
    for recording in before.recordings:
        if recording.failed:
            await context.store.write(recordings.retry, recording.id)

    async def caught_up() -> bool:
        now = await context.store.read(queue.status)
        left = now.waiting + sum(recording.pending for recording in now.recordings)
        context.events.publish(
            CatchingUp(now.done + now.failed - before.done - before.failed, left)
        )
        if not left and now.unscreened:
            context.events.publish(Screening(now.done - now.unscreened, now.unscreened))
        elif not left and now.unindexed:
            context.events.publish(Indexing(now.entries - now.unindexed, now.unindexed))
        return not (left or now.unscreened or now.unindexed)

    # Trouble with activity never fails a reading.
    await _wait_until(caught_up, context, set(Stage) - {Stage.SEGMENTING})
    await context.store.write(matching.match, context.host.now())
    after = await context.store.read(queue.status)
    untranscribed = sum(recording.failed for recording in after.recordings)
    return CaughtUp(after.done - before.done, after.failed - before.failed + untranscribed)


async def _wait_until(
    done: Callable[[], Awaitable[bool]], context: EngineContext, stages: Collection[Stage]
) -> None:
    """Keep waking the stages until `done`. If one stalls, raise Refused with its reason.

    Whenever nothing is happening, work that a dead process had claimed is released.
    """

    def is_news(event: Event) -> bool:
        if isinstance(event, Stalled) and event.stage in stages:
            raise Refused("errors.relayed", line=event.reason)
        return isinstance(event, EntryChanged | PatternsChanged | RecordingEnded | Indexed)

    def wake() -> None:
        for stage in stages:
            context.bells[stage].ring()

    with context.events.follow() as events:
        wake()
        while not await done():
            with trio.move_on_after(LOOK_SECONDS) as lull:
                while not is_news(await events.receive()):
                    pass
            while events.statistics().current_buffer_used:
                is_news(events.receive_nowait())
            if lull.cancelled_caught:
                await clean_up_after_dead_owners(context.store, context.audio_files)
                wake()
