"""Entries as JSON Lines: one object a line, or an array of them, with `text` and `at`."""

import codecs
import io
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import clean_text
from vestige.core.imports import ImportedEntry, Skipped, checked_id, source_of
from vestige.core.moments import parse_moment, parse_zone
from vestige.core.reading.corrections import Correction, correct
from vestige.core.reading.readings import Commitment, ItemKind
from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.exchange.formats.jsonl_items import LineItem, edits_of
from vestige.exchange.records import Importer, ImportItem, mark_as_read, place, read_or_skip


class JsonLine(Struct, frozen=True):
    """The object on one line of the file."""

    text: str
    at: str
    zone: str | None = None
    id: str | int | None = None
    label: str | None = None
    tags: list[str] | str | None = None
    state_tags: list[str] | None = None
    tone: str | None = None
    commitment: Commitment | str | None = None
    quiet: bool | None = None
    episodes: list[LineItem] | None = None
    facts: list[LineItem] | None = None
    commitments: list[LineItem] | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is JSON Lines of entries, an array of them, or one such object."""
    if file.fields:
        return {"text", "at"} <= file.fields.keys()
    if file.items:
        return b'"text"' in file.head and b'"at"' in file.head
    opens = re.compile(rb'\s*\{[^\[\n]*?"(?:text|at|id|label|tags)"\s*:').match
    lines = file.head.splitlines()
    if file.suffix in (".md", ".markdown") or lines[:1] in ([b"{"], [b"["]):
        return False
    return any(opens(line) for line in lines if b'"entries"' not in line)


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield an entry for each record, or why it is skipped. Raise `Unreadable` if all are."""
    first_skipped, any_usable = None, False
    unit = "record" if file.items else "line"
    for number, raw in enumerate(_lines(file), 1):
        if line := raw.removeprefix(codecs.BOM_UTF8).strip():  # joined files keep their marks
            for each in read_or_skip(place(file, unit, number), _read_entry, line, importer):
                if isinstance(each, Skipped):
                    first_skipped = first_skipped or each
                elif isinstance(each, ImportedEntry):
                    any_usable = True
                yield each
    if first_skipped and not any_usable:
        where, why = first_skipped.where, first_skipped.why
        raise Unreadable("imports.why.nothing_usable", where=where, why=why)


def _lines(file: BundleFile) -> Iterator[bytes]:
    """Yield each record's JSON, whether the file is one object, an array or JSON Lines."""
    if file.fields:
        yield file.json
    elif file.items:
        yield from map(bytes, file.items)
    else:
        for ended in io.BytesIO(file.json):
            yield from ended.splitlines()


def _read_entry(raw: bytes, importer: Importer) -> Iterator[ImportItem]:
    """Convert one line to an entry, which counts as read if the line has a label."""
    line = msgspec.json.decode(raw, type=JsonLine)
    text = clean_text(line.text) if line.text.strip() else ""
    moment = parse_moment(line.at, importer.zone, parse_zone(line.zone) if line.zone else None)
    given_id = "" if line.id is None else str(line.id).strip()
    # The time as written, so that importing again from another zone adds nothing.
    source = source_of("jsonl", line.at.strip(), given_id, "" if given_id else text)
    record = importer.record(source, text, moment, tags=() if line.label else _tags(line))
    if given_id:
        record = replace(record, entry=replace(record.entry, id=checked_id(given_id)))
    if line.quiet:
        record = replace(record, entry=correct(record.entry, Correction(quiet=True)))
    if line.label:
        record = mark_as_read(record, _fields(line))
    edits = (
        *edits_of(record.entry, line.episodes or [], ItemKind.EPISODE),
        *edits_of(record.entry, line.facts or [], None),
        *edits_of(record.entry, line.commitments or [], ItemKind.COMMITMENT),
    )
    yield replace(record, entry=replace(record.entry, item_edits=edits)) if edits else record


def _fields(line: JsonLine) -> Correction:
    """Convert a line's label, tags and other reading fields to a correction."""
    said = Commitment(line.commitment) if isinstance(line.commitment, str) else line.commitment
    return Correction(
        label=line.label,
        tags=_tags(line),
        state_tags=tuple(line.state_tags or ()),
        tone=line.tone,
        commitment=said.quote if said else None,
        topic=said.topic if said else None,
    )


def _tags(line: JsonLine) -> tuple[str, ...]:
    """Return a record's tags, given as a list or as text with commas."""
    return tuple(line.tags.split(",") if isinstance(line.tags, str) else line.tags or ())
