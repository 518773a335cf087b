"""What every format does with a record: make an entry of it, or say why not."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar, TypeVarTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from vestige.core.entries import Entry, Origin, Persona, Status, clean_text
from vestige.core.errors import Refused
from vestige.core.exports import ExportMetadata
from vestige.core.imports import DateOrder, ImportedEntry, ImportedPatternState, ImportNote, Skipped
from vestige.core.moments import Moment
from vestige.core.reading.corrections import MAX_TAGS, Correction, correct, find_quote
from vestige.core.versions import digest
from vestige.core.words import MAX_NAME, kebab
from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.exchange.dates import AmbiguousDate
from vestige.wording import say

T = TypeVar("T")
Args = TypeVarTuple("Args")

ImportItem = ImportedEntry | Skipped | ImportNote | ImportedPatternState | ExportMetadata


class NothingWritten(Refused):
    """Raised for a record that was understood, and has nothing for a diary."""

    def __init__(self, key: str, note: ImportNote | None = None, /, **slots: object) -> None:
        super().__init__(key, **slots)
        self.note = note


class Importer(Struct, frozen=True):
    """The importing device's zone and persona, and the user's answers: what a file leaves out."""

    zone: dt.tzinfo
    persona: Persona
    has_ffmpeg: bool = True
    date_order: DateOrder | None = None
    all_notes: bool = False

    def record(
        self,
        source: str,
        text: str,
        moment: Moment,
        clips: tuple[str, ...] = (),
        tags: Iterable[str] = (),
    ) -> ImportedEntry:
        """Make an entry to import from a record's cleaned text, its time and its tags.

        Refuse text that is too long or invalid, or is blank and has no `clips`.
        """
        if not text.strip() and not clips:
            raise NothingWritten("imports.why.blank")
        text = clean_text(text) if text.strip() else ""
        names = dict.fromkeys(kebab(tag[:MAX_NAME]) for tag in tags)
        entry = Entry(
            source,
            text,
            moment,
            Origin.IMPORTED,
            self.persona,
            imported_tags=tuple(filter(None, names))[:MAX_TAGS],
            imported_digest=digest(text),
        )
        return ImportedEntry(source, entry, clips=clips)


class Format(Protocol):
    """What each module in `formats` provides."""

    def recognises(self, file: BundleFile) -> bool:
        """Whether the file is in this format."""

    def read(self, file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
        """Yield the file's entries, and a reason for each record that is skipped."""


def read_or_skip(
    where: str, read: Callable[[*Args], Iterable[ImportItem]], *args: *Args
) -> list[ImportItem]:
    """Return what `read(*args)` yields for one record, with `where` set on its entries.

    If it is refused or is bad JSON, return only a `Skipped` with the reason, and any note on that.
    """
    try:
        found = list(read(*args))
    except NothingWritten as error:
        return [Skipped(where, str(error)), *filter(None, [ImportNote.BLANK, error.note])]
    except AmbiguousDate as error:
        return [Skipped(where, str(error)), ImportNote.AMBIGUOUS]
    except Refused as error:
        return [Skipped(where, str(error))]
    except msgspec.ValidationError as error:
        return [Skipped(where, say("imports.why.bad_field", reason=error))]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return [Skipped(where, say("imports.why.not_json"))]
    return [
        replace(each, where=where) if isinstance(each, ImportedEntry) else each for each in found
    ]


def place(file: BundleFile, unit: str, number: int) -> str:
    """Describe where a record is: "diary.csv, line 3", or "line 3" if that is the only file."""
    within = say(f"imports.{unit}", number=number)
    return within if file.bundle.lone else f"{file.name}, {within}"


def field(file: BundleFile, name: str, kind: type[T], default: T) -> T:
    """Decode a JSON file's top-level value: `default` if it is absent, `Unreadable` if it's bad."""
    try:
        return msgspec.json.decode(file.fields[name], type=kind) if name in file.fields else default
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable("imports.why.broken_json", reason=f"{name}: {error}") from None


def read_each(
    file: BundleFile,
    name: str | None,
    kind: type[T],
    read: Callable[[T], Iterable[ImportItem]],
    unit: str = "record",
) -> Iterator[ImportItem]:
    """Read each record in a JSON file's list `name`, or its array, skipping the broken ones."""
    decode = msgspec.json.Decoder(kind, strict=False).decode
    for number, raw in enumerate(field(file, name, list[Raw], []) if name else file.items, 1):
        yield from read_or_skip(place(file, unit, number), lambda raw: read(decode(raw)), raw)


def joined(*parts: str | None) -> str:
    """Join the parts that aren't blank, one to a line."""
    return "\n".join(part.strip() for part in parts if part and part.strip())


def mark_as_read(record: ImportedEntry, fields: Correction) -> ImportedEntry:
    """Return an imported record marked as read, with the fields that it came with as the user's.

    It then needs no model. A missing tone or commitment is empty, and a commitment that isn't in
    the text quotes the whole entry. Invalid fields are refused.
    """
    entry, said = record.entry, (fields.commitment or "").strip()
    # Vestige quotes only exact words, so the whole entry stands in for a paraphrase.
    quote = said and (find_quote(entry.text, said) or entry.text)
    topic = fields.topic if said else None
    fields = replace(fields, tone=fields.tone or "", commitment=quote, topic=topic)
    return replace(record, entry=correct(replace(entry, status=Status.DONE), fields))
