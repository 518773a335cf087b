"""A stream of PCM in, its words out. Finished phrases are transcribed while it goes on."""

import threading
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS
from vestige.core.errors import ungrouped
from vestige.models.native import Cores
from vestige.models.speech.transcript import Transcript

if TYPE_CHECKING:
    from vestige.models.speech.phrases import Phrase
    from vestige.models.speech.whisper import Whisper

_BLOCK_BYTES = BYTES_PER_SECOND // 10
_READ_AHEAD = 40 * TAKE_SECONDS  # blocks: a whole take, even in small ones, while the model loads
_FASTEST_LIVE = 2  # times the pace of speech; whatever comes faster is a backlog
_CALL_SECONDS = 180.0


class Transcriber:
    """`path` gives the checked model file, or raises ModelTrouble. It is called on a thread."""

    def __init__(self, path: Callable[[], Path], cores: Cores) -> None:
        self._path = path
        self._cores = cores
        self._whisper: Whisper | None = None

    async def transcribe(self, audio: AsyncIterable[bytes], *, anyway: bool = False) -> str:
        """The words in `audio`, or "" if it holds no speech. `anyway` skips the check for speech.

        An error from `audio` comes out as it is. A call that hangs raises trio.TooSlowError.
        """
        send, receive = trio.open_memory_channel[bytes](_READ_AHEAD)
        with ungrouped():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_read_ahead, audio, send)
                text = await self._follow(receive, anyway)
        return text

    def close(self) -> None:
        """Free the model. A later stream loads it again."""
        whisper, self._whisper = self._whisper, None
        if whisper:
            whisper.close()

    async def _follow(self, blocks: trio.MemoryReceiveChannel[bytes], anyway: bool) -> str:
        started, seconds = trio.current_time(), 0.0
        with trio.fail_after(_CALL_SECONDS):
            whisper = self._whisper or await self._cores.run(self._load)
        from vestige.models.speech.phrases import Pace, PhraseCutter

        cutter, transcript = PhraseCutter(keep_all=anyway), Transcript()
        pace = Pace.LIVE
        while pace is not Pace.ENDED:
            pcm, ended = await _gather(blocks)
            cutter.add(pcm)
            seconds += len(pcm) / BYTES_PER_SECOND
            live = seconds < 1 + _FASTEST_LIVE * (trio.current_time() - started)
            pace = Pace.ENDED if ended else Pace.LIVE if live else Pace.BACKLOG
            while phrase := cutter.cut(pace):
                await self._add(whisper, phrase, transcript, anyway)
        return str(transcript)

    async def _add(
        self, whisper: "Whisper", phrase: "Phrase", transcript: Transcript, anyway: bool
    ) -> None:
        from vestige.models.speech.hearing import hear

        # Whisper skips the words that its context already holds, and a seam needs them twice.
        context = "" if phrase.repeated else transcript.context()
        with trio.fail_after(_CALL_SECONDS):
            text = await self._cores.run(partial(hear, whisper, phrase.pcm, context, anyway))
        transcript.add(text, len(phrase.pcm) / BYTES_PER_SECOND, phrase.repeated)

    def _load(self, stop: threading.Event) -> "Whisper":
        from vestige.models.speech.whisper import Whisper

        self._whisper = self._whisper or Whisper(self._path())
        return self._whisper


async def _read_ahead(audio: AsyncIterable[bytes], send: trio.MemorySendChannel[bytes]) -> None:
    """Keeps a take flowing while the model works; a file waits once the channel is full."""
    async for block in audio:
        for start in range(0, len(block), _BLOCK_BYTES):
            await send.send(block[start : start + _BLOCK_BYTES])
    send.close()


async def _gather(blocks: trio.MemoryReceiveChannel[bytes]) -> tuple[bytes, bool]:
    """All that is waiting, once there is any, and whether the stream has ended."""
    pcm = bytearray()
    try:
        pcm += await blocks.receive()
        with suppress(trio.WouldBlock):
            while True:
                pcm += blocks.receive_nowait()
    except trio.EndOfChannel:
        return bytes(pcm), True
    return bytes(pcm), False
