"""jrnl's JSON export: a whole journal in one file, or one entry a file."""

import re
from collections.abc import Iterator
from functools import partial

import msgspec
from msgspec import Struct

from vestige.core.imports import DateOrder
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import find_stamp, infer_order, to_iso
from vestige.exchange.formats.jrnl_text import Journal
from vestige.exchange.records import Importer, ImportItem, joined, read_each, read_or_skip

_DATE = re.compile(rb'"date":\s*"([^"]{1,40})"')


class JrnlEntry(Struct, frozen=True):
    """One entry in jrnl's JSON."""

    date: str
    time: str | None = None
    title: str | None = None
    body: str | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is jrnl's JSON, of a journal or of one entry."""
    keys = file.fields.keys()
    listed = "entries" in keys and ("tags" in keys or b'"body"' in file.head)
    return listed or keys >= {"title", "body", "date"}


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the file's entries."""
    dates = (date.decode(errors="replace") for date in _DATE.findall(file.content))
    order = infer_order(map(find_stamp, dates), importer.date_order)
    record = partial(_read_entry, Journal(importer), order)
    if "entries" in file.fields:
        return read_each(file, "entries", JrnlEntry, record)
    return iter(
        read_or_skip(file.name, lambda: record(msgspec.json.decode(file.json, type=JrnlEntry)))
    )


def _read_entry(
    journal: Journal, order: DateOrder | None, record: JrnlEntry
) -> Iterator[ImportItem]:
    """Convert one jrnl entry, joining its title and body."""
    yield journal.record(
        to_iso(record.date, record.time or "", order), joined(record.title, record.body)
    )
