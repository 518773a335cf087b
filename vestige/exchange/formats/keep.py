"""Google Keep, from Takeout: a JSON file for each note."""

from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import from_unix_microseconds
from vestige.exchange.records import Importer, ImportItem, NothingWritten, joined, read_or_skip


class KeepListItem(Struct, frozen=True, rename="camel"):
    """One item of a Keep checklist."""

    text: str | None = None
    is_checked: bool | None = None


class KeepLabel(Struct, frozen=True):
    """One of a Keep note's labels."""

    name: str = ""


class KeepNote(Struct, frozen=True, rename="camel"):
    """One note in Keep's JSON."""

    title: str | None = None
    text_content: str | None = None
    list_content: list[KeepListItem] | None = None
    created_timestamp_usec: int | None = None
    user_edited_timestamp_usec: int | None = None
    is_trashed: bool | None = None
    labels: list[KeepLabel] | None = None
    attachments: list[Raw] | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is a Google Keep note."""
    return not file.fields.keys().isdisjoint(("createdTimestampUsec", "userEditedTimestampUsec"))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the note as one entry, or the reason why it is skipped."""
    # Each note's HTML twin, its pictures, and voice notes, whose words are in the note already.
    file.claim_beside(r"[^/]*\.(html|png|jpe?g|gif|3gpp?|amr|awb|aac)|Labels\.txt")
    return iter(read_or_skip(file.name, _read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Convert a note's title, text and checklist to an entry. A trashed note is refused."""
    note = msgspec.json.decode(file.json, type=KeepNote, strict=False)
    if note.is_trashed:
        raise NothingWritten("imports.why.trashed")
    created = note.created_timestamp_usec
    if not (when := created or note.user_edited_timestamp_usec):
        raise Refused("imports.why.no_time")
    items = [item for item in note.list_content or () if joined(item.text)]
    ticks = (f"- [{'x' if item.is_checked else ' '}] {item.text}" for item in items)
    text = joined(note.title, note.text_content, *ticks)
    yield from [ImportNote.MEDIA] * len(note.attachments or ())
    source = source_of("keep", when, "" if created else text)
    labels = (label.name for label in note.labels or ())
    yield importer.record(source, text, from_unix_microseconds(when, importer.zone), tags=labels)
