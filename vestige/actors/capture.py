"""Capture: words and audio are made durable here, before any model is asked for anything."""

import datetime as dt
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import cast

import outcome
import trio
from aiosqlite import Connection

from vestige.api.captures import AddAudio, AddText, Ending, EndTake, RecordTake, Take
from vestige.api.events import EntryChanged, Listening, Stage
from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS, peak_level
from vestige.core.entries import Entry, Persona, Recording, clean_text, new_id
from vestige.core.errors import DeviceTrouble, Refused
from vestige.core.moments import Moment
from vestige.core.parsing.typed import typed_moment
from vestige.core.settings import parse_choice
from vestige.device.audio_files import decode
from vestige.runtime.channels import Request, already_waiting, replying_with_errors
from vestige.runtime.context import EngineContext
from vestige.store import drafts, entries, settings
from vestige.store.audio import recordings
from vestige.store.work import queue

MOST_TOGETHER = 256
TAKE_BYTES = TAKE_SECONDS * BYTES_PER_SECOND


async def capture(inbox: trio.MemoryReceiveChannel[Request], context: EngineContext) -> None:
    """Serve capture requests: save texts in the order they came, and audio alongside them."""
    recorder = _Recorder(context)
    async with trio.open_nursery() as nursery:
        async for first in inbox:
            texts = []
            for request in (first, *already_waiting(inbox, MOST_TOGETHER - 1)):
                match request.call:
                    case AddText():
                        texts.append(request)
                    case AddAudio():
                        nursery.start_soon(request.answer, partial(_add_audio, context))
                    case RecordTake():
                        recorder.expect_take()
                        nursery.start_soon(request.answer, recorder.record)
                    case EndTake():
                        await request.answer(recorder.end)
            if texts:
                behind = inbox.statistics()
                waiting = len(texts) + behind.current_buffer_used + behind.tasks_waiting_send
                await _add_texts(context, texts, waiting)


async def _add_texts(context: EngineContext, requests: list[Request], waiting: int) -> None:
    """Save several texts in one transaction and reply to each, so a burst costs few disk waits."""
    valid: list[Request] = []
    typed: list[queue.Typed] = []
    now = context.host.now()
    for request in requests:
        with replying_with_errors(request):
            call = cast(AddText, request.call)
            typed.append((clean_text(call.text), *_parse_time_and_persona(call, now)))
            valid.append(request)
    with replying_with_errors(*valid):
        from_draft = any(cast(AddText, request.call).from_draft for request in valid)
        saved = await context.store.write(_save_typed, typed, from_draft) if typed else []
        for request, entry in zip(valid, saved, strict=True):
            request.reply.send_nowait(outcome.Value(entry))
            context.timer.note(Stage.CAPTURING, request.made, waiting)
            context.events.publish(EntryChanged(entry))
            context.bells[Stage.READING].ring()


async def _save_typed(db: Connection, typed: list[queue.Typed], from_draft: bool) -> list[Entry]:
    """Add typed entries to the queue, and clear the draft if one came from it."""
    if from_draft:
        await drafts.save(db, "")
    return await queue.add(db, typed)


async def _add_audio(context: EngineContext, call: AddAudio) -> Recording:
    """Decode an audio file into a new recording, and queue it to be transcribed."""
    recording = await _new_recording(context, call)
    blocks = decode(Path(call.path), context.host.decoder)
    try:
        async with _writing_audio(context, recording) as append:
            while block := await trio.to_thread.run_sync(next, blocks, b""):
                append(block)
    except Exception:  # the user still has the file, and half of it would pass for the whole
        await context.discard_recording(recording.id)
        raise
    context.bells[Stage.TRANSCRIBING].ring()
    return recording


class _Recorder:
    """Records takes from the microphone, one at a time."""

    def __init__(self, context: EngineContext) -> None:
        self._context = context
        self._turn = trio.Lock()
        self._ending: Ending | None = None

    def expect_take(self) -> None:
        """Forget any earlier request to stop, since a new take is about to begin.

        Called in the inbox's order, so that a stop hard on the heels of a start isn't lost.
        """
        if not self._turn.locked():
            self._ending = None

    async def end(self, call: EndTake) -> None:
        """Ask the take in progress to stop, or to be cancelled."""
        self._ending = Ending.STOPPED if call.keep else Ending.CANCELLED

    async def record(self, call: RecordTake) -> Take:
        """Record one take from the microphone, and return it with why it ended.

        A cancelled take is discarded, and one that runs out of time is signalled to the user.
        Refused while another is in progress.
        """
        if self._turn.locked():
            raise Refused("errors.already_recording")
        async with self._turn:
            take = await self._take(call)
        if take.ending is Ending.CANCELLED:
            await self._context.discard_recording(take.recording.id)
        elif take.ending is Ending.CAP:
            await self._context.host.microphone.signal()
        return take

    async def _take(self, call: RecordTake) -> Take:
        """Write the microphone's sound to a new recording until the take ends."""
        context = self._context
        if before := call.after:
            recording = Recording(new_id(), before.entry, before.moment, before.persona, live=True)
        else:
            recording = await _new_recording(context, call)
        async with (
            context.host.microphone.listen() as blocks,
            _writing_audio(context, recording) as append,
        ):
            context.bells[Stage.TRANSCRIBING].ring()
            ending = await self._listen(blocks, append)
            if ending is Ending.CANCELLED:  # before the tape ends, or its words would be kept
                await context.store.write(recordings.remove, recording.id)
            elif ending is not Ending.STOPPED:
                await context.store.write(recordings.note_cut_off, recording.id)
        return Take(recording, ending)

    async def _listen(
        self, blocks: AsyncIterator[bytes], append: Callable[[bytes], None]
    ) -> Ending:
        """Pass each block to `append` and publish its level. Return why the take ended."""
        room = TAKE_BYTES
        try:
            async for block in blocks:
                append(block[:room])
                room = max(room - len(block), 0)
                self._context.events.publish(Listening(peak_level(block), room / BYTES_PER_SECOND))
                if self._ending or not room:
                    return self._ending or Ending.CAP
        except DeviceTrouble:
            pass
        return self._ending or Ending.INTERRUPTED


@asynccontextmanager
async def _writing_audio(
    context: EngineContext, recording: Recording
) -> AsyncIterator[Callable[[bytes], None]]:
    """Register a recording, yield a function that appends audio, and then mark it complete.

    Audio that is longer than a take is marked as long, which puts it in the backlog.
    """
    with context.audio_files.growing(recording.id) as append:
        await context.store.write(recordings.begin, recording, context.owner)
        yield append
    await context.audio_files.flush(recording.id)
    long = context.audio_files.size(recording.id) > TAKE_BYTES
    await context.store.write(recordings.seal, recording.id, long)


async def _new_recording(context: EngineContext, call: AddAudio | RecordTake) -> Recording:
    """Return a recording that starts an entry in the usual persona, or adds to the one named."""
    live = isinstance(call, RecordTake)
    if call.to is not None:
        entry = await context.store.read(entries.find, call.to)
        return Recording(new_id(), entry.id, entry.moment, entry.persona, live, answers=True)
    moment, persona = _parse_time_and_persona(call, context.host.now())
    persona = persona or (await context.store.read(settings.load)).persona
    return Recording(new_id(), new_id(), moment, persona, live)


def _parse_time_and_persona(
    call: AddText | AddAudio | RecordTake, now: dt.datetime
) -> tuple[Moment, Persona | None]:
    """Parse the time (by default, now) and the persona that a call gives."""
    moment = Moment.of(now) if call.at is None else typed_moment(call.at, now)
    return moment, None if call.persona is None else parse_choice(Persona, call.persona)
