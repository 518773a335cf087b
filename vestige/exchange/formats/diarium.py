"""Diarium's JSON export: an array of entries in HTML, with local times."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from vestige.core.imports import source_of
from vestige.core.moments import parse_moment
from vestige.exchange.bundle import BundleFile
from vestige.exchange.html_text import plain_text
from vestige.exchange.records import Importer, ImportItem, joined, read_each


class DiariumEntry(Struct, frozen=True):
    """One entry in Diarium's JSON."""

    date: str
    heading: str | None = None
    html: str | None = None
    tags: list[str] | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is an array of Diarium's entries."""
    return b'"date"' in file.head and b'"html"' in file.head and bool(file.items)


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the export's entries."""
    file.claim_beside("media/.*")
    return read_each(file, None, DiariumEntry, partial(_read_entry, importer))


def _read_entry(importer: Importer, record: DiariumEntry) -> Iterator[ImportItem]:
    """Convert one Diarium entry, joining its heading and body."""
    text = joined(record.heading, plain_text(record.html or ""))
    moment = parse_moment(record.date, importer.zone)
    yield importer.record(source_of("diarium", record.date), text, moment, tags=record.tags or ())
