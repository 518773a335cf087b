"""Calls that wait for work to be done, whichever process does it."""

from collections.abc import Awaitable, Callable, Collection

import trio

from vestige.actors.parts import Parts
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
from vestige.core.entries import Entry, Queue
from vestige.core.errors import Refused
from vestige.store import entries, matching, queue, recordings
from vestige.store.owners import clear_up

LOOK_SECONDS = 0.25  # another process's work makes no event here


async def get_queue(call: GetQueue, parts: Parts) -> Queue:
    """Return how many entries are in each state, and the recordings that wait."""
    return await parts.store.read(queue.census)


async def await_transcript(call: AwaitTranscript, parts: Parts) -> Entry | None:
    """Wait for a recording's entry. Return None for silence, and refuse if it failed."""

    async def ended() -> bool:
        recording = await parts.store.read(recordings.get, call.recording.id)
        return recording is None or not recording.pending

    await _wait_until(ended, parts, [Stage.TRANSCRIBING])
    if held := await parts.store.read(recordings.get, call.recording.id):
        if held.failed:
            raise Refused("errors.not_transcribed", error=held.last_error)
        return None
    return next(iter(await parts.store.read(entries.by_ids, [call.recording.entry])), None)


async def await_reading(call: AwaitReading, parts: Parts) -> Entry:
    """Wait until an entry is read and matched, or has failed, and return it."""
    entry = await parts.store.read(entries.find, call.entry)
    stages = [Stage.READING, Stage.DETECTING]
    await _wait_until(lambda: parts.store.read(queue.is_settled, entry.id), parts, stages)
    return await parts.store.read(entries.find, entry.id)


async def catch_up(call: CatchUp, parts: Parts) -> CaughtUp:
    """Wait until nothing is left to transcribe, read, screen or index, and return the counts."""
    before = call.since or await parts.store.read(queue.census)
    for recording in before.recordings:
        if recording.failed:
            await parts.store.write(recordings.retry, recording.id)

    async def caught_up() -> bool:
        now = await parts.store.read(queue.census)
        left = now.waiting + sum(recording.pending for recording in now.recordings)
        parts.events.publish(CatchingUp(now.done + now.failed - before.done - before.failed, left))
        if not left and now.unscreened:
            parts.events.publish(Screening(now.done - now.unscreened, now.unscreened))
        elif not left and now.unindexed:
            parts.events.publish(Indexing(now.entries - now.unindexed, now.unindexed))
        return not (left or now.unscreened or now.unindexed)

    # Trouble with activity never fails a reading.
    await _wait_until(caught_up, parts, set(Stage) - {Stage.SEGMENTING})
    await parts.store.write(matching.match, parts.host.now())
    after = await parts.store.read(queue.census)
    untranscribed = sum(recording.failed for recording in after.recordings)
    return CaughtUp(after.done - before.done, after.failed - before.failed + untranscribed)


async def _wait_until(
    done: Callable[[], Awaitable[bool]], parts: Parts, stages: Collection[Stage]
) -> None:
    """Keep waking the stages until `done`. If one stalls, raise Refused with its reason."""

    def is_news(event: Event) -> bool:
        if isinstance(event, Stalled) and event.stage in stages:
            raise Refused("errors.relayed", line=event.reason)
        return isinstance(event, EntryChanged | PatternsChanged | RecordingEnded | Indexed)

    def wake() -> None:
        for stage in stages:
            parts.bells[stage].ring()

    with parts.events.follow() as events:
        wake()
        while not await done():
            with trio.move_on_after(LOOK_SECONDS) as lull:
                while not is_news(await events.receive()):
                    pass
            while events.statistics().current_buffer_used:
                is_news(events.receive_nowait())
            if lull.cancelled_caught:
                await clear_up(parts.store, parts.tapes)
                wake()
