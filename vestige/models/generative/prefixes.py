"""Instructions are decoded once and kept, on disk too. They hold no word of the user's."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import llama_cpp
import trio

from vestige.models.generative.batcher import Batcher
from vestige.models.generative.context import DecoderContext

FILES_KEPT = 12

# A prefix in layers, each of which is kept too, so that prefixes share the cells of a common start.
Prefix = tuple[tuple[int, ...], ...]


class PrefixCache:
    """An in-memory cache of decoded instructions, which evicts the least recently used.

    It decodes one prefix at a time, so urgent requests need a cache of their own.
    """

    def __init__(
        self, batcher: Batcher, sequences: Sequence[int], saved: "PrefixFiles", *, urgent: bool
    ) -> None:
        self._batcher, self._context, self._saved = batcher, batcher.context, saved
        self._free, self._urgent = list(sequences), urgent
        self._cached: dict[Prefix, int] = {}  # the longest unused first
        self._turn = trio.Lock()

    async def start(self, sequence: int, prefix: Prefix) -> None:
        """Make a sequence hold the prefix and nothing else."""
        async with self._turn:
            await self._batcher.call(
                self._context.copy, await self._cached_sequence(prefix), sequence
            )

    async def _cached_sequence(self, prefix: Prefix) -> int:
        """Return the sequence that holds a prefix, loading or decoding it if it isn't cached."""
        if prefix in self._cached:
            self._cached[prefix] = self._cached.pop(prefix)
            return self._cached[prefix]
        call, layer = self._batcher.call, prefix[-1]
        under = await self._cached_sequence(prefix[:-1]) if prefix[:-1] else None
        sequence = self._free.pop() if self._free else self._cached.pop(next(iter(self._cached)))
        try:
            if under is not None:
                await call(self._context.copy, under, sequence)
                await self._decode(sequence, layer)
            elif not await call(self._saved.restore, sequence, layer):
                await self._decode(sequence, layer)
                await call(self._saved.save, sequence, layer)
        except BaseException:
            self._free.append(sequence)
            raise
        self._cached[prefix] = sequence
        return sequence

    async def _decode(self, sequence: int, tokens: Sequence[int]) -> None:
        """Feed tokens to the model in a sequence, without generating any."""
        await self._batcher.run(sequence, list(tokens), None, urgent=self._urgent)


class PrefixFiles:
    """A disk cache of decoded instructions.

    Each file is named for all that it depends on, and ends with its own checksum.
    """

    def __init__(self, folder: Path, context: DecoderContext, weights: Path) -> None:
        self._folder, self._context = folder, context
        file = weights.stat()
        self._maker = weights, file.st_size, file.st_mtime_ns, llama_cpp.__version__, context.gpu

    def restore(self, sequence: int, tokens: Sequence[int]) -> bool:
        """Load the saved state for these tokens into a sequence, and return whether that worked.

        If it didn't, the sequence is left empty.
        """
        self._context.drop(sequence)
        with suppress(OSError):
            saved = self._path(tokens).read_bytes()
            state = saved[:-4]
            if state and saved[-4:] == _checksum(state) and self._context.restore(sequence, state):
                self._path(tokens).touch()
                return True
        self._context.drop(sequence)
        return False

    def save(self, sequence: int, tokens: Sequence[int]) -> None:
        """Write a sequence's state to disk, and delete the oldest files.

        A half-written file fails its checksum, and a full disk only costs time.
        """
        state = self._context.state(sequence)
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(tokens).write_bytes(state + _checksum(state))
            for old in sorted(self._folder.glob("*.prefix"), key=os.path.getmtime)[:-FILES_KEPT]:
                old.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        """Return the file in which this model's state after these tokens is cached."""
        name = hashlib.sha256(repr((self._maker, tuple(tokens))).encode()).hexdigest()
        return self._folder / f"{name[:32]}.prefix"


def _checksum(state: bytes) -> bytes:
    """Return the CRC-32 of a saved state, as four bytes."""
    return zlib.crc32(state).to_bytes(4)
