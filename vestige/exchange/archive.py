"""Writing an export: a zip with one JSON file that restores everything, and a page an entry."""

import datetime as dt
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Raw, Struct, structs

from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.exports import ACTIVITY_FILE, LOCAL_SETTINGS, ExportSnapshot
from vestige.exchange import pages

FORMAT = "vestige.export"
VERSION = 3
JSON_NAME = "vestige.json"
REPORT_EVERY = 500

_decode = msgspec.json.Decoder(Entry).decode


def write(
    file: IO[bytes], snapshot: ExportSnapshot, now: dt.datetime, report: Callable[[int], None]
) -> None:
    """Write a snapshot of the diary to `file` as an export zip.

    `report` is told how many entries are done, and may raise to stop.
    """
    stamp = max(now.timetuple()[:6], (1980, 1, 1, 0, 0, 0))

    def member(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name, stamp)
        info.external_attr = 0o100600 << 16  # private once unzipped too
        return info

    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(member(JSON_NAME), _json(snapshot, now), zipfile.ZIP_DEFLATED, 3)
        if snapshot.activity:
            archive.writestr(member(ACTIVITY_FILE), snapshot.activity, zipfile.ZIP_DEFLATED, 3)
        taken = Counter[str]()
        for done, (body, _, _) in enumerate(snapshot.entries):
            if done % REPORT_EVERY == 0:
                report(done)
            entry = _decode(body)
            taken[name := pages.name(entry)] += 1
            name += f" ({taken[name]})" if taken[name] > 1 else ""
            archive.writestr(member(f"entries/{name}.md"), pages.page(entry))


def _json(snapshot: ExportSnapshot, now: dt.datetime) -> bytes:
    """Encode the export's JSON: the metadata first, indented, then the entries, one to a line."""
    rest = msgspec.to_builtins(snapshot.belongings)
    for name in LOCAL_SETTINGS:
        del rest["settings"][name]
    lines = b",\n".join(
        msgspec.json.encode({"entry": Raw(body), "source": source, **structs.asdict(place)})
        for body, source, place in snapshot.entries
    )
    head = msgspec.json.encode({"format": FORMAT, "version": VERSION, "exported_at": now, **rest})
    opening = msgspec.json.format(head).removesuffix(b"\n}")
    return b'%s,\n  "entries": [\n%s\n]}\n' % (opening, lines)


class _Identified(Struct):
    id: str


class _Record(Struct):
    entry: _Identified


class _Contents(Struct):
    entries: list[_Record]


def entry_ids(path: Path) -> list[str]:
    """Return the ids of an export's entries, or none if it is damaged. Refuse it if unreadable."""
    try:
        with zipfile.ZipFile(path) as archive:
            contents = msgspec.json.decode(archive.read(JSON_NAME), type=_Contents)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError):
        return []
    except OSError as error:
        raise Refused("errors.unreadable", path=path, reason=error.strerror) from None
    return [record.entry.id for record in contents.entries]


@contextmanager
def atomically(path: Path, draft: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """Yield `draft` as a private file to write, and move it to `path` if the block succeeds.

    The draft is never left behind. Refuse if `path` exists without `overwrite`, or writing fails.
    """
    try:
        if path.exists() and not path.is_file():
            raise Refused("exports.not_a_file", path=path)
        if os.path.lexists(path) and not overwrite:
            raise FileExistsError
        draft.unlink(missing_ok=True)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if not overwrite:
                path.touch(0o600, exist_ok=False)  # FAT has no hard links to claim a name with
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise Refused("exports.exists", path=path) from None
    except OSError as error:
        raise Refused("exports.unwritable", path=path, reason=error.strerror) from None
