"""Capture: words and audio are made durable here, before any model is asked for anything."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import trio

from vestige.actors.channels import Request
from vestige.actors.parts import Parts
from vestige.api.captures import AddAudio, AddText, Ending, EndTake, Record, Take
from vestige.api.events import EntryChanged, Listening, Stage
from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS, level
from vestige.core.entries import Entry, Origin, Persona, Recording, clean_text, new_id
from vestige.core.errors import DeviceTrouble, Refused
from vestige.core.moments import Moment, parse_moment
from vestige.core.settings import parse_choice
from vestige.device.audio_files import decode
from vestige.store import entries, recordings, settings

TAKE_BYTES = TAKE_SECONDS * BYTES_PER_SECOND


async def capture(inbox: trio.MemoryReceiveChannel[Request], parts: Parts) -> None:
    """Text is saved in the order it came. Audio takes time, so it is saved alongside."""
    recorder = _Recorder(parts)
    async with trio.open_nursery() as nursery:
        async for request in inbox:
            match request.call:
                case AddText():
                    await request.answer(partial(_add_text, parts))
                case AddAudio():
                    nursery.start_soon(request.answer, partial(_add_audio, parts))
                case Record():
                    recorder.expect_take()
                    nursery.start_soon(request.answer, recorder.record)
                case EndTake():
                    await request.answer(recorder.end)


async def _add_text(parts: Parts, call: AddText) -> Entry:
    text = clean_text(call.text)
    moment, persona = await _occasion(parts, call)
    entry = Entry(new_id(), text, moment, Origin.TYPED, persona)
    await parts.store.write(entries.save, [entry])
    parts.events.publish(EntryChanged(entry))
    parts.bells[Stage.READING].ring()
    return entry


async def _add_audio(parts: Parts, call: AddAudio) -> Recording:
    recording = Recording(new_id(), new_id(), *await _occasion(parts, call), live=False)
    blocks = decode(Path(call.path))
    try:
        async with _taping(parts, recording) as append:
            while block := await trio.to_thread.run_sync(next, blocks, b""):
                append(block)
    except Exception:  # the user still has the file, and half of it would pass for the whole
        await discard(parts, recording.id)
        raise
    parts.bells[Stage.TRANSCRIBING].ring()
    return recording


class _Recorder:
    """The microphone, which one take has at a time."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._turn = trio.Lock()
        self._ending: Ending | None = None

    def expect_take(self) -> None:
        """Called in the inbox's order, so that a stop hard on the heels of a start isn't lost."""
        if not self._turn.locked():
            self._ending = None

    async def end(self, call: EndTake) -> None:
        self._ending = Ending.STOPPED if call.keep else Ending.CANCELLED

    async def record(self, call: Record) -> Take:
        if self._turn.locked():
            raise Refused("errors.already_recording")
        async with self._turn:
            take = await self._take(call)
        if take.ending is Ending.CANCELLED:
            await discard(self._parts, take.recording.id)
        elif take.ending is Ending.CAP:
            await self._parts.host.microphone.signal()
        return take

    async def _take(self, call: Record) -> Take:
        parts = self._parts
        if before := call.after:
            recording = Recording(new_id(), before.entry, before.moment, before.persona, live=True)
        else:
            recording = Recording(new_id(), new_id(), *await _occasion(parts, call), live=True)
        async with parts.host.microphone.listen() as blocks, _taping(parts, recording) as append:
            parts.bells[Stage.TRANSCRIBING].ring()
            ending = await self._listen(blocks, append)
            if ending is Ending.CANCELLED:  # before the tape ends, or its words would be kept
                await parts.store.write(recordings.remove, recording.id)
        return Take(recording, ending)

    async def _listen(
        self, blocks: AsyncIterator[bytes], append: Callable[[bytes], None]
    ) -> Ending:
        room = TAKE_BYTES
        try:
            async for block in blocks:
                append(block[:room])
                room = max(room - len(block), 0)
                self._parts.events.publish(Listening(level(block), room / BYTES_PER_SECOND))
                if self._ending or not room:
                    return self._ending or Ending.CAP
        except DeviceTrouble:
            pass
        return self._ending or Ending.INTERRUPTED


@asynccontextmanager
async def _taping(parts: Parts, recording: Recording) -> AsyncIterator[Callable[[bytes], None]]:
    with parts.tapes.growing(recording.id) as append:
        await parts.store.write(recordings.begin, recording, parts.owner)
        yield append
    await parts.tapes.flush(recording.id)
    await parts.store.write(recordings.seal, recording.id)


async def discard(parts: Parts, recording: str) -> None:
    await parts.store.write(recordings.remove, recording)
    parts.tapes.delete(recording)


async def _occasion(parts: Parts, call: AddText | AddAudio | Record) -> tuple[Moment, Persona]:
    host = parts.host
    moment = Moment.of(host.now()) if call.at is None else parse_moment(call.at, host.zone)
    if call.persona is None:
        return moment, (await parts.store.read(settings.load)).persona
    return moment, parse_choice(Persona, call.persona)
