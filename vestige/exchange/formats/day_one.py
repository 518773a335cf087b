"""Day One: a JSON file for each journal, with its media in folders beside it."""

import re
from collections.abc import Iterator
from functools import partial

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.core.moments import parse_moment, parse_zone
from vestige.exchange.bundle import BundleFile, mended_json
from vestige.exchange.records import Importer, ImportItem, NothingWritten, read_each

_MEDIA = re.compile(r"!\[[^\[\]\n]*\]\(dayone-moment:[^()\s]*\)")
_ENTRY_LINK = re.compile(r"\[([^\[\]\n]*)\]\(dayone2?:[^()\s]*\)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class DayOneAudio(Struct, frozen=True):
    """A recording attached to a Day One entry."""

    md5: str = ""


class RichTextRun(Struct, frozen=True):
    """A run of an entry's rich text. One that is a photo has no text."""

    text: str = ""


class RichText(Struct, frozen=True):
    """An entry's `richText`, which is JSON inside a string."""

    contents: list[RichTextRun] = []


class DayOneEntry(Struct, frozen=True, rename="camel"):
    """One entry in Day One's JSON."""

    creation_date: str
    text: str | None = None
    rich_text: str | None = None
    tags: list[str] | None = None
    uuid: str | None = None
    time_zone: str | None = None
    is_all_day: bool | None = None
    audios: list[DayOneAudio] | None = None
    photos: list[Raw] | None = None
    videos: list[Raw] | None = None
    pdf_attachments: list[Raw] | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is a Day One journal."""
    entries = bytes(memoryview(file.fields.get("entries", b""))[:20_000])
    empty = "metadata" in file.fields and re.fullmatch(rb"\[\s*\]", entries)
    dated = entries.startswith(b"[") and b'"creationDate"' in file.content
    return bool(empty or dated)


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the journal's entries."""
    file.claim_beside("(photos|videos|audios|pdfs)/.*")
    return read_each(file, "entries", DayOneEntry, partial(_read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer, record: DayOneEntry) -> Iterator[ImportItem]:
    """Convert one Day One entry, with its recordings and a note for each attachment left out."""
    zone = None
    try:
        zone = parse_zone(record.time_zone) if record.time_zone else None
    except Refused:
        yield ImportNote.UNKNOWN_ZONE
    moment = parse_moment(record.creation_date, importer.zone, zone)
    if record.is_all_day:  # stored as local midnight
        moment = replace(moment, at=None)
    text = _ESCAPED.sub(r"\1", _MEDIA.sub("", record.text or ""))
    if not text.strip() and record.rich_text:
        runs = msgspec.json.decode(mended_json(record.rich_text.encode()), type=RichText).contents
        text = _MEDIA.sub("", "".join(run.text for run in runs))
    for media in (record.photos, record.videos, record.pdf_attachments):
        yield from [ImportNote.MEDIA] * len(media or ())
    clips = []
    for audio in record.audios or ():
        if clip := audio.md5.isalnum() and file.beside(f"audios/{audio.md5[:32]}.m4a"):
            clips.append(clip.name)
        else:
            yield ImportNote.AUDIO_MISSING
    if record.audios and not clips and not text.strip():
        raise NothingWritten("imports.why.audio_missing", ImportNote.AUDIO_MISSING)
    identity = [record.uuid] if record.uuid else [record.creation_date, text]
    source, text = source_of("day-one", *identity), _ENTRY_LINK.sub(r"\1", text)
    yield importer.record(source, text, moment, tuple(clips), record.tags or ())
