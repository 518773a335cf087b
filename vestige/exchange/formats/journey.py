"""Journey's export or backup: a JSON file for each entry, with its media beside it."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.core.moments import parse_moment, parse_zone
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import from_unix_microseconds
from vestige.exchange.html_text import plain_text
from vestige.exchange.records import Importer, ImportItem, read_or_skip


class JourneyEntry(Struct, frozen=True):
    """One entry in Journey's JSON. An export has `date_journal`, and a backup the other date."""

    id: str | None = None
    date_journal: int | None = None  # milliseconds since 1970
    date_of_journal: str | None = msgspec.field(default=None, name="dateOfJournal")
    timezone: str | None = None
    text: str | None = None
    type: str | None = None
    tags: list[str] | None = None
    photos: list[Raw] | None = None
    encrypted: bool | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is a Journey entry."""
    return not file.fields.keys().isdisjoint(("date_journal", "dateOfJournal"))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the file's one entry, or the reason why it is skipped."""
    file.claim_beside(r"[^/]*\.(jpe?g|png|gif|webp|heic|sticker|mp[34]|m4a|mov|pdf)")
    return iter(read_or_skip(file.name, _read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Convert one Journey entry, in its own zone."""
    record, zone = msgspec.json.decode(file.json, type=JourneyEntry, strict=False), importer.zone
    if record.encrypted:
        raise Refused("imports.instead.encrypted")
    try:
        zone = parse_zone(record.timezone) if record.timezone else zone
    except Refused:
        yield ImportNote.UNKNOWN_ZONE
    if record.date_of_journal:
        moment = parse_moment(record.date_of_journal, zone)
    elif record.date_journal:
        moment = from_unix_microseconds(record.date_journal * 1000, zone)
    else:
        raise Refused("imports.why.no_time")
    text = record.text or ""
    if record.type == "html" or re.match(r"\s*<(p|div|h\d|[uo]l)\b", text):
        text = plain_text(text)
    yield from [ImportNote.MEDIA] * len(record.photos or ())
    source = source_of("journey", record.id or file.path.stem)
    yield importer.record(source, text, moment, tags=record.tags or ())
