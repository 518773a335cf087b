"""Reading a stream of PCM ahead of the model, so that a take never waits for it."""

from collections.abc import AsyncIterable

import trio

from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS

_BLOCK_BYTES = BYTES_PER_SECOND // 10
_BLOCKS_HELD = 40 * TAKE_SECONDS  # a whole take, even in small blocks, while the model loads
_FASTEST_LIVE = 2  # times the pace of speech; whatever comes faster is a backlog


class AudioBuffer:
    """Buffers incoming audio, so that the microphone never waits for the model."""

    def __init__(self) -> None:
        self.ended = False  # and all of it has been gathered
        self._send, self._receive = trio.open_memory_channel[bytes](_BLOCKS_HELD)
        self._started = trio.current_time()
        self._seconds = 0.0
        self._read_to_the_end = False
        self._spare_time = trio.CancelScope()

    @property
    def live(self) -> bool:
        """Whether audio arrives at about the pace of speech, and not all at once as from a file."""
        return self._seconds < 1 + _FASTEST_LIVE * (trio.current_time() - self._started)

    async def read(self, audio: AsyncIterable[bytes]) -> None:
        """Copy the stream into the buffer, waiting when it is full.

        Run this as a task of its own.
        """
        async for block in audio:
            self._seconds += len(block) / BYTES_PER_SECOND
            for start in range(0, len(block), _BLOCK_BYTES):
                await self._send.send(block[start : start + _BLOCK_BYTES])
        self._send.close()
        self._read_to_the_end = True
        self._spare_time.cancel()

    async def gather(self) -> bytes:
        """Wait for audio, then return all that is buffered."""
        pcm = bytearray()
        try:
            pcm += await self._receive.receive()
            while True:
                pcm += self._receive.receive_nowait()
        except trio.WouldBlock:
            pass
        except trio.EndOfChannel:
            self.ended = True
        return bytes(pcm)

    def until_it_ends(self) -> trio.CancelScope:
        """Return a scope that is cancelled when the stream ends, for optional work."""
        self._spare_time = trio.CancelScope()
        if self._read_to_the_end:
            self._spare_time.cancel()
        return self._spare_time
