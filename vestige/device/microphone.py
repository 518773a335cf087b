"""Where a live take's sound comes from: the system's microphone, or a file standing in for it."""

import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Protocol

import trio

from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS
from vestige.core.errors import DeviceTrouble
from vestige.device import sound_card
from vestige.device.audio_files import decode
from vestige.device.sound_card import BLOCK_SECONDS
from vestige.wording import say

BLOCK_BYTES = round(BLOCK_SECONDS * BYTES_PER_SECOND)


class Microphone(Protocol):
    """A source of live sound."""

    def listen(self) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """Open the microphone, and give blocks of about 50 ms of PCM until the context ends.

        Entering raises DeviceTrouble if there is no microphone. If it vanishes or stalls later,
        the iterator gives all that was heard and then raises DeviceTrouble.
        """

    async def signal(self) -> None:
        """Sound a short tone, if there is a speaker."""

    async def name(self) -> str:
        """Return the system's name for the microphone, or raise DeviceTrouble if there is none."""


class SystemMicrophone:
    """The system's default input."""

    def __init__(self, stall_seconds: float = 3) -> None:
        self._stall_seconds = stall_seconds

    @asynccontextmanager
    async def listen(self) -> AsyncIterator[AsyncIterator[bytes]]:
        """Open the default input and yield its blocks of audio, closing it afterwards."""
        stream = await trio.to_thread.run_sync(sound_card.open_input)
        feed = _DeviceBlocks(stream, self._stall_seconds)
        try:
            yield feed
        finally:
            await feed.aclose()

    async def signal(self) -> None:
        """Play a beep, giving up if the sound card stalls."""
        with trio.move_on_after(self._stall_seconds):
            await trio.to_thread.run_sync(sound_card.beep, abandon_on_cancel=True)

    async def name(self) -> str:
        """Return the name of the default input device, or raise DeviceTrouble if there is none."""
        return await trio.to_thread.run_sync(sound_card.input_name)


class _DeviceBlocks(AsyncIterator[bytes]):
    """Empties the device on a thread of its own, so that a busy consumer loses nothing."""

    def __init__(self, stream: sound_card.Stream, stall_seconds: float) -> None:
        backlog = round(TAKE_SECONDS / BLOCK_SECONDS)
        self._send, self._receive = trio.open_memory_channel[bytes](backlog)
        self._room = threading.Semaphore(backlog)
        self._stop = threading.Event()
        self._stall_seconds = stall_seconds
        self._trio = trio.lowlevel.current_trio_token()
        self._thread = threading.Thread(target=self._pump, args=[stream], daemon=True)
        self._thread.start()

    def _pump(self, stream: sound_card.Stream) -> None:
        """Pass the device's blocks to trio until stopped. Runs on the reading thread."""
        with suppress(trio.RunFinishedError), closing(stream):
            for block in sound_card.read(stream, self._stop):
                self._room.acquire()
                if self._stop.is_set():
                    return
                self._trio.run_sync_soon(self._send.send_nowait, block)
            self._trio.run_sync_soon(self._send.close)

    async def __anext__(self) -> bytes:
        with trio.move_on_after(self._stall_seconds), suppress(trio.EndOfChannel):
            block = await self._receive.receive()
            self._room.release()
            return block
        raise DeviceTrouble("speech.microphone.stopped")

    async def aclose(self) -> None:
        """Stop the reading thread, and wait for it to release the device."""
        self._stop.set()
        self._room.release()
        with trio.CancelScope(shield=True):  # the next take needs the device back
            await trio.to_thread.run_sync(self._thread.join, self._stall_seconds)


class FileMicrophone:
    """Plays an audio file at the pace of speech, and then silence."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @asynccontextmanager
    async def listen(self) -> AsyncIterator[AsyncIterator[bytes]]:
        """Yield the file's audio at the pace of speech, followed by endless silence."""
        blocks = _equal_blocks(decode(self._path))
        first = await trio.to_thread.run_sync(next, blocks)  # a bad file is refused here
        yield _Paced(chain([first], blocks, repeat(bytes(BLOCK_BYTES))))

    async def signal(self) -> None:
        """Do nothing, since a file has no one to hear a beep."""
        await trio.lowlevel.checkpoint()

    async def name(self) -> str:
        """Return a name to show, which says which file is played."""
        return say("speech.microphone.file", name=self._path.name)


class _Paced(AsyncIterator[bytes]):
    """Gives each block at the moment when a microphone would have finished hearing it."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._heard_until = trio.current_time()

    async def __anext__(self) -> bytes:
        await trio.sleep_until(self._heard_until + BLOCK_SECONDS)
        self._heard_until += BLOCK_SECONDS
        return next(self._blocks)


def _equal_blocks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut PCM into blocks of exactly BLOCK_BYTES, padding the last with silence."""
    held = b""
    for block in blocks:
        held += block
        while len(held) >= BLOCK_BYTES:
            yield held[:BLOCK_BYTES]
            held = held[BLOCK_BYTES:]
    yield held.ljust(BLOCK_BYTES, b"\0")
