"""A file, a folder, a zip or a tar, seen alike as named files. Nothing is ever unpacked to disk."""

import codecs
import datetime as dt
import gzip
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

import msgspec
from msgspec import Raw

from vestige.core.errors import Refused

T = TypeVar("T")

FileLocation = Path | zipfile.ZipInfo | tarfile.TarInfo

MAX_FILES = 500_000
MAX_DEPTH = 32
MAX_TEXT_MB = 512
MAX_SWELL = 100
HEAD_BYTES = 16_384
DAYLIO_BACKUP = "backup.daylio"

# Never opened: closing any handle on these drops the store's locks, and later commits can be lost.
_STORE_FILES = ("vestige.db", "vestige.db-shm")
_MAX_TEXT = MAX_TEXT_MB * 1_000_000
# Phones cut emoji in half, and one half (the group) would make a whole journal unreadable.
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)
_ZIP_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error),
    *(EOFError, NotImplementedError, UnicodeDecodeError),
)
# What systems and editors leave in a folder. Any other name may be a note's, dot or no dot.
_LITTER = re.compile(r"\.(?:[_#~]|DS_Store$|git|nomedia$|localized$|trashed-|pending-)|~\$")
_READ_AHEAD = (".json", ".jsonl", ".md", ".markdown", ".org", ".txt", ".csv", ".html", ".edn")


class Unreadable(Refused):
    """Raised when one file can't be imported, though others may. Other refusals stop them all."""


class BundleFile:
    """One file to import from, on disk or inside an archive."""

    def __init__(self, bundle: "Bundle", name: str, location: FileLocation) -> None:
        self.bundle = bundle
        self.name = name
        self._location = location

    @cached_property
    def path(self) -> PurePosixPath:
        """Its path within the folder or archive that is being imported."""
        return PurePosixPath(self.name)

    @property
    def full_path(self) -> PurePosixPath:
        """Its path from the root of the disk, in which an archive stands for a folder."""
        return self.bundle.root / self.name

    @cached_property
    def suffix(self) -> str:
        """Its extension, in lower case."""
        return self.path.suffix.lower()

    def modified(self, zone: dt.tzinfo) -> dt.datetime:
        """Return when the file was last changed."""
        if isinstance(self._location, Path):
            return dt.datetime.fromtimestamp(int(self._location.stat().st_mtime), zone)
        if isinstance(self._location, tarfile.TarInfo):
            return dt.datetime.fromtimestamp(int(self._location.mtime), zone)
        return dt.datetime(*self._location.date_time, tzinfo=zone)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file to read its bytes."""
        with self.bundle.opened(self._location) as stream:
            yield stream

    @cached_property
    def head(self) -> bytes:
        """Its first bytes, enough to tell its format by. Of a binary file, very few are kept."""
        with self.open() as stream:
            return _head_of(stream.read(HEAD_BYTES))

    @cached_property
    def content(self) -> bytes:
        """All its bytes, less any byte order mark. They count against the import's size limit."""
        with self.open() as stream:
            self.bundle.spend(size := _size(self._location))
            return stream.read(size).removeprefix(codecs.BOM_UTF8)

    @property
    def json(self) -> bytes:
        """Its bytes, mended for a JSON parser."""
        return mended_json(self.content)

    def read_ahead(self) -> None:
        """Cache a text file's content, or any other's head: going back in a tar unpacks it anew."""
        if self.suffix in _READ_AHEAD:
            self.head = _head_of(self.content)
        else:
            _ = self.head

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

    @cached_property
    def items(self) -> list[Raw]:
        """The values of its JSON array of objects, unparsed. Empty if it isn't one."""
        try:
            return self.json_array() if re.match(rb"\s*\[\s*\{", self.head) else []
        except Unreadable:
            return []

    def json_object(self) -> dict[str, Raw]:
        """Parse the file as a JSON object, leaving its values unparsed, or raise `Unreadable`."""
        return self._decode(dict[str, Raw])

    def json_array(self) -> list[Raw]:
        """Parse the file as a JSON array, leaving its values unparsed, or raise `Unreadable`."""
        return self._decode(list[Raw])

    def _decode(self, kind: type[T]) -> T:
        """Decode the file's JSON as a type, or raise Unreadable with the reason."""
        try:
            return msgspec.json.decode(self.json, type=kind)
        except msgspec.ValidationError as error:
            raise Unreadable("imports.why.other_json", reason=error) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Unreadable("imports.why.broken_json", reason=error) from None
        except RecursionError:
            raise Unreadable("imports.why.deep_json", limit=sys.getrecursionlimit()) from None

    def beside(self, name: str) -> "BundleFile | None":
        """Find a file by its path from this one's folder, or return None.

        If only this one is being imported, the other is found on disk and added to the bundle.
        """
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
    `vaults` has the folders that Obsidian or Logseq keeps, each ending in a slash unless it is the
    top, and `settings` has the files in their `.obsidian` folders.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.files: dict[str, BundleFile] = {}
        self.lone = False
        self.vaults: set[str] = set()
        self.settings: dict[str, BundleFile] = {}
        self._archive: zipfile.ZipFile | tarfile.TarFile | None = None
        self._text_left = _MAX_TEXT
        self._claims: set[re.Pattern[str]] = set()
        try:
            self._list()
        except BaseException:
            self.close()
            raise
        names = sorted(self.files, key=lambda name: (not name.endswith(".json"), name))
        self.unclaimed = {name: self.files[name] for name in names}  # JSON may claim the rest

    @cached_property
    def root(self) -> PurePosixPath:
        """The folder that the names of its files start from."""
        path = self.path.absolute()
        return PurePosixPath((path.parent if self.lone else path).as_posix())

    def vault_of(self, name: str) -> str | None:
        """Return the innermost of `vaults` that a file is in, or None."""
        return max(filter(name.startswith, self.vaults), key=len, default=None)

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
    def opened(self, location: FileLocation) -> Iterator[IO[bytes]]:
        """Open a file or an archive's member, turning read errors into refusals."""
        try:
            if isinstance(location, Path):
                with location.open("rb") as file:
                    yield file
            elif isinstance(self._archive, zipfile.ZipFile) and isinstance(
                location, zipfile.ZipInfo
            ):
                with self._archive.open(location) as member:
                    yield member
            elif isinstance(self._archive, tarfile.TarFile) and isinstance(
                location, tarfile.TarInfo
            ):
                with tarfile.ExFileObject(self._archive, location) as member:
                    yield member
        except _ZIP_DAMAGE:
            raise self._refusal("broken_zip") from None
        except OSError as error:
            raise Unreadable("imports.why.unreadable", reason=error.strerror) from None

    def _list(self) -> None:
        """Fill `files` from the path, whether it is a folder, an archive or a single file."""
        try:
            if self.path.is_dir():
                return self._list_folder()
            if self.path.exists() and not self.path.is_file():  # a pipe would wait for ever
                raise self._refusal("not_a_file")
            if self.path.name in _STORE_FILES:
                raise self._refusal("a_store")
            with self.path.open("rb") as file:
                start = file.read(512)
            if start.startswith((b"PK\3\4", b"PK\5\6")):
                return self._list_zip()
            if start.startswith(b"\x1f\x8b") or start[257:263] in (b"ustar\0", b"ustar "):
                return self._list_tar()
        except _ZIP_DAMAGE:
            raise self._refusal("broken_zip") from None
        except OSError as error:
            raise Refused("errors.unreadable", path=self.path, reason=error.strerror) from None
        self.lone = True
        name = _legible(self.path.name)
        self.files[name] = BundleFile(self, name, self.path)
        return None

    def _list_folder(self) -> None:
        """Add the files under the folder to `files`, and note its vaults, or raise Refused."""

        def fail(error: OSError) -> None:
            raise Refused("errors.unreadable", path=error.filename, reason=error.strerror)

        for folder, inner, names in os.walk(self.path, onerror=fail):
            parts = Path(folder).relative_to(self.path).parts
            inner[:] = [name for name in inner if name == ".obsidian" or not _is_hidden(name)]
            self._check_limits(parts)
            self._note_vault(parts)
            for path in filter(Path.is_file, map(partial(Path, folder), names)):
                self._add(path.relative_to(self.path).parts, path)

    def _list_zip(self) -> None:
        """Open the zip and add its files to `files`.

        Refuse one that is encrypted, oversized or oddly compressed, or has a path that leads out.
        """
        self._archive = archive = self.enter_context(zipfile.ZipFile(self.path))
        members = archive.infolist()
        self._check_swelling(sum(member.file_size for member in members))
        if DAYLIO_BACKUP in archive.namelist():  # the paths of its photos start with a slash
            members = [member for member in members if not member.filename.startswith("/assets/")]
        for member in members:
            parts = self._member_path(member.filename)
            plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if member.flag_bits & 1 or not plain:  # only these two can be read in bounded memory
                raise self._refusal("sealed_zip")
            if parts and not member.filename.endswith(("/", "\\")):
                self._add(parts, member)

    def _list_tar(self) -> None:
        """Open the tar, add its regular files to `files` and read them ahead.

        Refuse one that is oversized, or has a path that leads out.
        """
        self._archive = archive = self.enter_context(tarfile.open(self.path))  # noqa: SIM115
        for number, member in enumerate(archive):
            self._check_swelling(member.offset_data + member.size)
            if number > 2 * MAX_FILES:
                raise self._refusal("many", MAX_FILES)
            parts = self._member_path(member.name)
            if parts and member.isreg() and (file := self._add(parts, member)):
                file.read_ahead()

    def _member_path(self, name: str) -> tuple[str, ...]:
        """Split the path of an archive's member, and add to `vaults` any vault that it shows.

        Refuse a path that leads out of the archive.
        """
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
            raise self._refusal("climbs")
        self._note_vault(parts)
        return parts

    def _note_vault(self, parts: tuple[str, ...]) -> None:
        """Add to `vaults` the folder above a path's `.obsidian`, or Logseq's config or backups."""
        if ".obsidian" in parts:
            above = parts[: parts.index(".obsidian")]
        elif parts[-2:] in (("logseq", "config.edn"), ("logseq", "bak")):
            above = parts[:-2]
        else:
            return
        self.vaults.add(_legible("".join(f"{part}/" for part in above)))

    def _add(self, parts: tuple[str, ...], location: FileLocation) -> BundleFile | None:
        """Add a file to `files`, or Obsidian's JSON to `settings`, and return it. Note any vault.

        Return None for system litter, a store's files and all else in hidden folders. Refuse the
        import if it is past its limits.
        """
        self._check_limits(parts[:-1])
        self._note_vault(parts)
        if _LITTER.match(parts[-1]) or parts[-1] in _STORE_FILES:
            return None
        file = BundleFile(self, _legible("/".join(parts)), location)
        if not (hidden := [*filter(_is_hidden, parts[:-1])]):
            self.files[file.name] = file
        elif hidden == [".obsidian"] and file.suffix == ".json":
            self.settings[file.name] = file
        else:
            return None
        return file

    def _check_swelling(self, unpacked: int) -> None:
        """Refuse an archive that unpacks to far more than its own size."""
        if unpacked > max(_MAX_TEXT // 4, MAX_SWELL * self.path.stat().st_size):
            raise self._refusal("swells", MAX_SWELL)

    def _check_limits(self, folders: tuple[str, ...]) -> None:
        """Refuse a folder or archive that is nested too deep, or has too many files."""
        if len(folders) > MAX_DEPTH:
            raise self._refusal("deep", MAX_DEPTH)
        if len(self.files) >= MAX_FILES:
            raise self._refusal("many", MAX_FILES)

    def _refusal(self, key: str, limit: int = 0) -> Refused:
        """Build the error that refuses this import, for the caller to raise."""
        return Refused(f"imports.bundle.{key}", path=self.path, limit=limit)


def mended_json(json: bytes) -> bytes:
    """Replace each escaped half of a character, which a JSON parser would refuse, with U+FFFD."""
    if not any(found[1] for found in _ESCAPE.finditer(json)):  # mending takes two more copies
        return json
    return _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], json)


def _head_of(content: bytes) -> bytes:
    """Return a file's first bytes without a byte order mark; fewer if it looks binary."""
    head = content[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
    return head[:512] if b"\0" in head else head


def _size(location: FileLocation) -> int:
    """Return the uncompressed size in bytes of a file or an archive's member."""
    if isinstance(location, Path):
        return location.stat().st_size
    return location.file_size if isinstance(location, zipfile.ZipInfo) else location.size


def _is_hidden(folder: str) -> bool:
    """Return whether a folder's name is a dot-folder's, or that of macOS's zip metadata."""
    return folder.startswith(".") or folder == "__MACOSX"


def _legible(name: str) -> str:
    """Escape the bytes of a file name that aren't valid Unicode."""
    return name.encode(errors="backslashreplace").decode()
