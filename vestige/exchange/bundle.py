"""A file, a folder or a zip, seen alike as named files. Nothing is ever unpacked to disk."""

import codecs
import datetime as dt
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

import msgspec
from msgspec import Raw

from vestige.core.errors import Refused

MAX_FILES = 500_000
MAX_DEPTH = 32
MAX_TEXT_MB = 512
MAX_SWELL = 100
HEAD_BYTES = 16_384

# Never opened: closing any handle on these drops the store's locks, and later commits can be lost.
_STORE_FILES = ("vestige.db", "vestige.db-shm")
_MAX_TEXT = MAX_TEXT_MB * 1_000_000
# Phones cut emoji in half, and one half (the group) would make a whole journal unreadable.
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class Unreadable(Refused):
    """Raised when one file can't be imported, though others may. Other refusals stop them all."""


class BundleFile:
    """One file to import from, on disk or inside a zip."""

    def __init__(self, bundle: "Bundle", name: str, source: Path | zipfile.ZipInfo) -> None:
        self.bundle = bundle
        self.name = name
        self._source = source

    @cached_property
    def path(self) -> PurePosixPath:
        """Its path within the bundle."""
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        """Its extension, in lower case."""
        return self.path.suffix.lower()

    def modified(self, zone: dt.tzinfo) -> dt.datetime:
        """Return when the file was last changed."""
        if isinstance(self._source, Path):
            return dt.datetime.fromtimestamp(int(self._source.stat().st_mtime), zone)
        return dt.datetime(*self._source.date_time, tzinfo=zone)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file to read its bytes."""
        with self.bundle.opened(self._source) as stream:
            yield stream

    @cached_property
    def head(self) -> bytes:
        """Its first bytes, enough to tell its format by. Of a binary file, very few are kept."""
        with self.open() as stream:
            head = stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
        return head[:256] if b"\0" in head else head

    @cached_property
    def content(self) -> bytes:
        """All its bytes, less any byte order mark. They count against the bundle's size limit."""
        source = self._source
        with self.open() as stream:
            size = source.stat().st_size if isinstance(source, Path) else source.file_size
            self.bundle.spend(size)
            return stream.read(size).removeprefix(codecs.BOM_UTF8)

    def text(self) -> str:
        """Decode the file as UTF-8 with plain line ends, or raise `Unreadable`."""
        try:
            return re.sub("\r\n?", "\n", self.content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Unreadable("imports.why.not_utf8") from None

    @cached_property
    def fields(self) -> dict[str, Raw]:
        """The keys of its JSON object, with their values unparsed. Empty if it isn't one."""
        try:
            return self.json_object() if self.head.lstrip().startswith(b"{") else {}
        except Unreadable:
            return {}

    def json_object(self) -> dict[str, Raw]:
        """Parse the file as a JSON object, leaving its values unparsed, or raise `Unreadable`."""
        whole = self.content
        if any(found[1] for found in _ESCAPE.finditer(whole)):  # mending takes two more copies
            whole = _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], whole)
        try:
            return msgspec.json.decode(whole, type=dict[str, Raw])
        except msgspec.ValidationError as error:
            raise Unreadable("imports.why.other_json", reason=error) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Unreadable("imports.why.broken_json", reason=error) from None
        except RecursionError:
            raise Unreadable("imports.why.deep_json", limit=sys.getrecursionlimit()) from None

    def beside(self, name: str) -> "BundleFile | None":
        """Find a file by its path from this one's folder, even if only this one was asked for."""
        name, files = f"{self.path.parent / name}", self.bundle.files
        if self.bundle.lone and (path := self.bundle.path.parent / name).is_file():
            files[name] = BundleFile(self.bundle, name, path)
        return files.get(name)

    def claim_beside(self, pattern: str) -> None:
        """Mark matching files in this one's folder as attachments, which no format will read."""
        folder = self.name.removesuffix(self.path.name)
        self.bundle.claim(re.compile(f"{re.escape(folder)}(?:{pattern})", re.IGNORECASE))


class Bundle(ExitStack):
    """A file, folder or zip that is open for import, within limits on size and depth.

    `files` leaves out dot-folders and the like. `unclaimed` is those that no format has read.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.files: dict[str, BundleFile] = {}
        self.lone = False
        self.is_vault = False
        self._zip: zipfile.ZipFile | None = None
        self._text_left = _MAX_TEXT
        self._claims: set[re.Pattern[str]] = set()
        try:
            self._list()
        except BaseException:
            self.close()
            raise
        names = sorted(self.files, key=lambda name: (not name.endswith(".json"), name))
        self.unclaimed = {name: self.files[name] for name in names}  # JSON may claim the rest

    def claim(self, pattern: re.Pattern[str]) -> None:
        """Mark the files whose names match as dealt with, so that no format reads them."""
        if pattern not in self._claims:
            self._claims.add(pattern)
            for name in [*filter(pattern.fullmatch, self.unclaimed)]:
                del self.unclaimed[name]

    def spend(self, size: int) -> None:
        """Count bytes against the limit on text read, and refuse the import once it is passed."""
        self._text_left -= size
        if self._text_left < 0:
            raise self._refusal("large", MAX_TEXT_MB)

    @contextmanager
    def opened(self, source: Path | zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        """Open a file or a zip member, turning read errors into refusals."""
        try:
            if isinstance(source, Path):
                with source.open("rb") as file:
                    yield file
            elif self._zip:
                with self._zip.open(source) as member:
                    yield member
        except _ZIP_DAMAGE:
            raise self._refusal("broken_zip") from None
        except OSError as error:
            raise Unreadable("imports.why.unreadable", reason=error.strerror) from None

    def _list(self) -> None:
        """Fill `files` from the path, whether it is a folder, a zip or a single file."""
        try:
            if self.path.is_dir():
                return self._list_folder()
            if self.path.exists() and not self.path.is_file():  # a pipe would wait for ever
                raise self._refusal("not_a_file")
            if self.path.name in _STORE_FILES:
                raise self._refusal("a_store")
            with self.path.open("rb") as file:
                zipped = file.read(4) in (b"PK\3\4", b"PK\5\6")
            if zipped:
                return self._list_zip()
        except OSError as error:
            raise Refused("errors.unreadable", path=self.path, reason=error.strerror) from None
        except _ZIP_DAMAGE:
            raise self._refusal("broken_zip") from None
        self.lone = True
        name = _legible(self.path.name)
        self.files[name] = BundleFile(self, name, self.path)
        return None

    def _list_folder(self) -> None:
        def fail(error: OSError) -> None:
            raise Refused("errors.unreadable", path=error.filename, reason=error.strerror)

        for folder, inner, names in os.walk(self.path, onerror=fail):
            self.is_vault |= ".obsidian" in inner
            inner[:] = [name for name in inner if not _is_hidden(name)]
            self._check_limits(Path(folder).relative_to(self.path).parts)
            for path in filter(Path.is_file, map(partial(Path, folder), names)):
                self._add(path.relative_to(self.path).parts, path)

    def _list_zip(self) -> None:
        self._zip = self.enter_context(zipfile.ZipFile(self.path))
        members = self._zip.infolist()
        unpacked = sum(member.file_size for member in members)
        if unpacked > max(_MAX_TEXT // 4, MAX_SWELL * self.path.stat().st_size):
            raise self._refusal("swells", MAX_SWELL)
        for member in members:
            parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".")]
            if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", member.filename):
                raise self._refusal("climbs")
            plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if member.flag_bits & 1 or not plain:  # only these two can be read in bounded memory
                raise self._refusal("sealed_zip")
            self.is_vault |= ".obsidian" in parts
            if parts and not member.filename.endswith(("/", "\\")):
                self._add(tuple(parts), member)

    def _add(self, parts: tuple[str, ...], source: Path | zipfile.ZipInfo) -> None:
        """Add a file to `files`, unless it is hidden."""
        self._check_limits(parts[:-1])
        if not any(map(_is_hidden, parts)):
            name = _legible("/".join(parts))
            self.files[name] = BundleFile(self, name, source)

    def _check_limits(self, folders: tuple[str, ...]) -> None:
        """Refuse a bundle that is nested too deep, or has too many files."""
        if len(folders) > MAX_DEPTH:
            raise self._refusal("deep", MAX_DEPTH)
        if len(self.files) >= MAX_FILES:
            raise self._refusal("many", MAX_FILES)

    def _refusal(self, key: str, limit: int = 0) -> Refused:
        return Refused(f"imports.bundle.{key}", path=self.path, limit=limit)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", *_STORE_FILES)


def _legible(name: str) -> str:
    """Escape the bytes of a file name that aren't valid Unicode."""
    return name.encode(errors="backslashreplace").decode()
