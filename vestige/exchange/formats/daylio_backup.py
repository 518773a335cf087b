"""Daylio's backup: a zip whose `backup.daylio` is JSON in base64."""

import base64
import datetime as dt
from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from vestige.core.errors import Refused
from vestige.exchange.bundle import DAYLIO_BACKUP, BundleFile, Unreadable, mended_json
from vestige.exchange.formats.daylio import note_text, to_record
from vestige.exchange.records import Importer, ImportItem, place, read_or_skip


class DaylioActivity(Struct, frozen=True):
    """One of the activities that entries refer to by number."""

    id: int
    name: str = ""


class DaylioEntry(Struct, frozen=True):
    """One entry in the backup. Its date and time are local."""

    year: int
    month: int  # from 0
    day: int
    hour: int
    minute: int
    offset: int | None = msgspec.field(default=None, name="timeZoneOffset")  # milliseconds
    note_title: str | None = None
    note: str | None = None
    tags: list[int] = []


class DaylioBackup(Struct, frozen=True, rename="camel"):
    """The parts of a backup that hold the diary."""

    day_entries: list[Raw]
    tags: list[DaylioActivity] = []


def recognises(file: BundleFile) -> bool:
    """Whether the file is the inside of a Daylio backup."""
    return file.path.name == DAYLIO_BACKUP and not file.head.startswith(b"PK")


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield an entry for each of the backup's notes, under the source that its CSV would give."""
    file.claim_beside("assets/.*")
    try:
        backup = msgspec.json.decode(mended_json(base64.b64decode(file.content)), type=DaylioBackup)
    except (ValueError, RecursionError):
        raise Unreadable("imports.why.daylio_backup") from None
    activities = {activity.id: activity.name for activity in backup.tags}

    def record(raw: Raw) -> Iterator[ImportItem]:
        entry = msgspec.json.decode(raw, type=DaylioEntry)
        text = note_text(entry.note_title or "", entry.note or "")
        tags = (activities.get(number, "") for number in entry.tags)
        yield to_record(importer, _when(entry), text, tags)

    for number, raw in enumerate(backup.day_entries, 1):
        yield from read_or_skip(place(file, "record", number), record, raw)


def _when(entry: DaylioEntry) -> str:
    """Return an entry's time as ISO 8601, with its offset if it has one."""
    fields = entry.year, entry.month + 1, entry.day, entry.hour, entry.minute
    try:
        offset = entry.offset
        zone = None if offset is None else dt.timezone(dt.timedelta(milliseconds=offset))
        return dt.datetime(*fields, tzinfo=zone).isoformat()
    except (ValueError, OverflowError):
        raise Refused("errors.bad_date", text="-".join(map(str, fields[:3]))[:40]) from None
