"""One model's files in the models folder.

A file's name says what it must hold, so one rename publishes both the file and its proof:

    NAME.PIN.part, NAME.PIN.source      a publisher's file, on its way or verified
    NAME.RECIPE.draft                   a conversion under way
    NAME.RECIPE.CHECKSUM.gguf or .bin   the model, converted or ready-made
"""

import hashlib
import os
import re
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from vestige.core.errors import ModelTrouble
from vestige.models.files.catalogue import Model, PinnedFile

_BLOCK_BYTES = 1 << 18
_HEAD_BYTES = 1 << 25  # a GGUF's header, with the largest vocabulary, is half of this
_SAMPLED_EVERY = 1 << 25


class ModelPaths:
    """Names, finds and verifies one model's files in the models folder."""

    def __init__(self, folder: Path, model: Model) -> None:
        self.folder = folder
        self.model = model
        self._suffix = model.converter.suffix if model.converter else "gguf"

    @cached_property
    def _recipe(self) -> str:
        """A digest of everything that the converted file is made from."""
        parts = [self.model.converter.version if self.model.converter else "1"]
        parts += [file.sha256 for file in self.model.files]
        if deltas := self.model.deltas:
            if not deltas.is_file():
                raise ModelTrouble("models.no_deltas", path=deltas)
            stat = deltas.stat()
            parts.append(_cached_checksum(deltas, stat.st_size, stat.st_mtime_ns))
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    @property
    def lock(self) -> Path:
        """The file that a process locks while it writes this model."""
        return self.folder / f".{self.model.published_name}.lock"

    @property
    def draft(self) -> Path:
        """The file that a conversion or a copy is written to, until it is finished."""
        return self._named(self._recipe, "draft")

    def part(self, file: PinnedFile) -> Path:
        """Return the path of a published file while it is being downloaded."""
        return self.source(file).with_suffix(".part")

    def source(self, file: PinnedFile) -> Path:
        """Return the path of a published file once it is downloaded and verified."""
        return self.folder / f"{self.model.published_name}.{file.sha256[:16]}.source"

    def converted(self) -> list[Path]:
        """List the model files that this release would have made, without verifying them."""
        mark = f".{self._recipe}."
        return [path for path in self.conversions() if mark in path.name]

    def conversions(self) -> list[Path]:
        """List the model files that any release made, without verifying them."""
        return [path for path in self._files() if path.suffix == f".{self._suffix}"]

    def renewable(self) -> bool:
        """Whether the model needs converting again for this release, and can be with no download.

        That is so if only another release's conversion is here, and the publisher's files are kept.
        """
        kept = all(_size(self.source(file)) == file.size for file in self.model.files)
        return kept and bool(self.conversions()) and not self.converted()

    def whole(self) -> Path | None:
        """Return the model's file if its checksum is right, or else None."""
        for path in self.converted():
            with suppress(FileNotFoundError):  # another process is mending or removing it
                if path == self._checksummed_path(path):
                    return path
        return None

    def publish(self, finished: Path) -> Path:
        """Flush a finished file, rename it to its final name, and return that."""
        with finished.open("r+b") as stream:
            os.fsync(stream.fileno())
        return finished.replace(self._checksummed_path(finished))

    def downloaded_bytes(self) -> int:
        """Return how much of the model's published files is on disk."""
        return sum(
            min(file.size, max(_size(self.source(file)), _size(self.part(file))))
            for file in self.model.files
        )

    def disk_bytes(self) -> int:
        """Return the space that all of this model's files take."""
        return sum(map(_size, self._files()))

    def clear(self, keep: Collection[Path] = ()) -> None:
        """Delete this model's files, whichever release made them, except those in `keep`."""
        for path in self._files():
            if path not in keep:
                path.unlink()

    def _files(self) -> list[Path]:
        """Return every file of this model in the folder, of any version, finished or not."""
        kinds = rf"part|source|draft|[0-9a-f]{{8}}\.{self._suffix}"
        own = re.compile(rf"{re.escape(self.model.name)}\.[0-9a-f]{{16}}\.({kinds})")
        return [path for path in self.folder.glob("*") if own.fullmatch(path.name)]

    def _checksummed_path(self, path: Path) -> Path:
        """Compute a file's checksum, and return the final path that includes it."""
        checksum = _checksum(path, sampled=self.model.ready_made)
        return self._named(self._recipe, checksum, self._suffix)

    def _named(self, *parts: str) -> Path:
        """Return the path in the folder whose name is the model's, then these parts."""
        return self.folder / ".".join((self.model.name, *parts))


def matches_pin(path: Path, file: PinnedFile, advance: Callable[[int], None]) -> bool:
    """Whether a file has the pinned size and SHA-256. `advance` gets progress, and may raise."""
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            digest.update(block)
            advance(stream.tell())
    return digest.hexdigest() == file.sha256


def _checksum(path: Path, sampled: bool = False) -> str:
    """Return a file's CRC-32, which catches accidents and is quick enough for every load.

    Over gigabytes it isn't, so `sampled` covers the length, the header and a block here and there.
    """
    crc = zlib.crc32(str(path.stat().st_size).encode()) if sampled else 0
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
            if sampled and stream.tell() >= _HEAD_BYTES:
                stream.seek(_SAMPLED_EVERY, os.SEEK_CUR)
    return f"{crc:08x}"


@cache
def _cached_checksum(path: Path, size: int, modified: int) -> str:
    """Return a file's checksum, reading it again only if its size or modification time changes."""
    return _checksum(path)


def _size(path: Path) -> int:
    """Return a file's size, or 0 if it doesn't exist."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
