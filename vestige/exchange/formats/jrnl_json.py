"""jrnl's JSON export: a whole journal in one file, or one entry a file."""

from collections.abc import Iterator
from functools import partial

import msgspec
from msgspec import Struct

from vestige.exchange.bundle import File
from vestige.exchange.dates import written
from vestige.exchange.formats.jrnl_text import Journal
from vestige.exchange.records import Found, Importer, attempt, each_listed, joined


class Record(Struct, frozen=True):
    date: str
    time: str | None = None
    title: str | None = None
    body: str | None = None


def recognises(file: File) -> bool:
    keys = file.fields.keys()
    listed = "entries" in keys and ("tags" in keys or b'"body"' in file.head)
    return listed or keys >= {"title", "body", "date"}


def read(file: File, importer: Importer) -> Iterator[Found]:
    record = partial(_record, Journal(importer))
    if "entries" in file.fields:
        return each_listed(file, "entries", Record, record)
    return iter(attempt(file.name, lambda: record(msgspec.json.decode(file.content, type=Record))))


def _record(journal: Journal, record: Record) -> Iterator[Found]:
    yield journal.record(written(record.date, record.time or ""), joined(record.title, record.body))
