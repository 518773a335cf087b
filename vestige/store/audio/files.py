"""The audio of each recording, in a private file that can be read while it grows."""

import os
import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import trio

from vestige.core.audio import BYTES_PER_SECOND
from vestige.store.files import create_private, translating_errors


class AudioFiles:
    """The audio files of recordings that wait to be transcribed."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "audio"
        self._growing: dict[str, trio.Event] = {}

    @contextmanager
    def growing(self, recording: str) -> Iterator[Callable[[bytes], None]]:
        """Yield a function that appends audio. Until the block ends, `follow` waits for more."""
        path = self._path(recording)

        def append(block: bytes) -> None:
            with translating_errors(self._folder):
                create_private(path)
                with path.open("ab") as tape:
                    tape.write(block)
            self._growing[recording].set()
            self._growing[recording] = trio.Event()

        self._growing[recording] = trio.Event()
        try:
            yield append
        finally:
            self._growing.pop(recording).set()

    async def flush(self, recording: str) -> None:
        """Wait until a recording's audio is on the disk, so that it outlives a power cut."""
        path = self._path(recording)
        with (
            translating_errors(self._folder),
            suppress(FileNotFoundError),
            path.open("r+b") as tape,
        ):
            await trio.to_thread.run_sync(os.fsync, tape.fileno())

    async def follow(self, recording: str) -> AsyncIterator[bytes]:
        """Yield a recording's audio from the start, waiting for more while it still grows."""
        position = 0
        while True:
            await trio.lowlevel.checkpoint()
            if block := self._read(recording, position):
                position += len(block)
                yield block
            elif (more := self._growing.get(recording)) is not None:
                await more.wait()
            else:
                return

    def original(self, recording: str) -> Path:
        """Return the path where imported audio waits, in the format that it came in."""
        return self._path(recording).with_suffix(".original")

    def save_original(self, recording: str, audio: IO[bytes]) -> None:
        """Copy imported audio durably to its `original` path."""
        with translating_errors(self._folder):
            create_private(path := self.original(recording))
            with path.open("wb") as copy:
                shutil.copyfileobj(audio, copy)
                copy.flush()
                os.fsync(copy.fileno())

    def size(self, recording: str) -> int:
        """Return how many bytes of PCM a recording has."""
        with suppress(FileNotFoundError):
            return self._path(recording).stat().st_size
        return 0

    def held(self) -> set[str]:
        """Return the ids of the recordings that have an audio file."""
        return {path.stem for kind in ("*.pcm", "*.original") for path in self._folder.glob(kind)}

    def delete(self, recording: str) -> None:
        """Delete a recording's audio files, if there are any."""
        with translating_errors(self._folder):
            self._path(recording).unlink(missing_ok=True)
            self.original(recording).unlink(missing_ok=True)

    def _read(self, recording: str, position: int) -> bytes:
        """Return up to ten seconds of audio from a byte position, or nothing at the end."""
        with suppress(FileNotFoundError), self._path(recording).open("rb") as tape:
            tape.seek(position)
            return tape.read(10 * BYTES_PER_SECOND)
        return b""

    def _path(self, recording: str) -> Path:
        """Return the path of a recording's PCM file."""
        return self._folder / f"{recording}.pcm"
