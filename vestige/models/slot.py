"""One model's files in the models folder.

A file's name says what it must hold, so one rename publishes both the file and its proof:

    NAME.PIN.part, NAME.PIN.source      a publisher's file, on its way or verified
    NAME.RECIPE.draft                   a conversion under way
    NAME.RECIPE.CHECKSUM.gguf or .bin   the converted model
"""

import hashlib
import os
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from vestige.core.errors import ModelTrouble
from vestige.models.catalogue import Architecture, File, Model

# Raise one of these when its converter's output changes.
_CONVERTER_VERSIONS = {Architecture.BERT: 1, Architecture.LLAMA: 1, Architecture.WHISPER: 1}


class Slot:
    def __init__(self, folder: Path, model: Model) -> None:
        self.folder = folder
        self.model = model
        self._suffix = "bin" if model.architecture is Architecture.WHISPER else "gguf"

    @cached_property
    def _recipe(self) -> str:
        """A digest of everything that the converted file is made from."""
        parts = [str(_CONVERTER_VERSIONS[self.model.architecture])]
        parts += [file.sha256 for file in self.model.files]
        if deltas := self.model.deltas:
            if not deltas.is_file():
                raise ModelTrouble("models.no_deltas", path=deltas)
            parts.append(_checksum(deltas))
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    @property
    def lock(self) -> Path:
        return self.folder / f".{self.model.published_name}.lock"

    @property
    def draft(self) -> Path:
        return self._named(self._recipe, "draft")

    def part(self, file: File) -> Path:
        return self.source(file).with_suffix(".part")

    def source(self, file: File) -> Path:
        return self.folder / f"{self.model.published_name}.{file.sha256[:16]}.source"

    def converted(self) -> list[Path]:
        """The files that claim to be this release's conversion."""
        mark = f".{self._recipe}."
        return [path for path in self.conversions() if mark in path.name]

    def conversions(self) -> list[Path]:
        """The files that claim to be any release's conversion."""
        return [path for path in self._files() if path.suffix == f".{self._suffix}"]

    def whole(self) -> Path | None:
        """The converted file, if every byte of it is as it was written."""
        for path in self.converted():
            with suppress(FileNotFoundError):  # another process is mending or removing it
                if path == self._proven_name(path):
                    return path
        return None

    def publish(self) -> Path:
        """Make the finished draft the converted file."""
        with self.draft.open("r+b") as stream:
            os.fsync(stream.fileno())
        return self.draft.replace(self._proven_name(self.draft))

    def downloaded_bytes(self) -> int:
        return sum(
            min(file.size, max(_size(self.source(file)), _size(self.part(file))))
            for file in self.model.files
        )

    def disk_bytes(self) -> int:
        return sum(map(_size, self._files()))

    def clear(self, keep: Collection[Path] = ()) -> None:
        """Delete this model's files, whichever release made them, and nobody else's."""
        for path in self._files():
            if path not in keep:
                path.unlink()

    def _files(self) -> list[Path]:
        kinds = rf"part|source|draft|[0-9a-f]{{8}}\.{self._suffix}"
        own = re.compile(rf"{re.escape(self.model.name)}\.[0-9a-f]{{16}}\.({kinds})")
        return [path for path in self.folder.glob("*") if own.fullmatch(path.name)]

    def _proven_name(self, path: Path) -> Path:
        return self._named(self._recipe, _checksum(path), self._suffix)

    def _named(self, *parts: str) -> Path:
        return self.folder / ".".join((self.model.name, *parts))


def _checksum(path: Path) -> str:
    """CRC-32: it guards against accidents, and is quick enough to run before every load."""
    crc = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 18):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
