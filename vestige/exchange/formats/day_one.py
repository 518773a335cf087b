"""Day One: a JSON file for each journal, with its media in folders beside it."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import Raw, Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.core.moments import parse_moment, parse_zone
from vestige.exchange.bundle import BundleFile
from vestige.exchange.records import Importer, ImportItem, read_each

_MEDIA = re.compile(r"!\[[^\[\]\n]*\]\(dayone-moment:[^()\s]*\)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class DayOneAudio(Struct, frozen=True):
    """A recording attached to a Day One entry."""

    md5: str = ""


class DayOneEntry(Struct, frozen=True, rename="camel"):
    """One entry in Day One's JSON."""

    creation_date: str
    text: str | None = None
    uuid: str | None = None
    time_zone: str | None = None
    is_all_day: bool | None = None
    audios: list[DayOneAudio] | None = None
    photos: list[Raw] | None = None
    videos: list[Raw] | None = None
    pdf_attachments: list[Raw] | None = None


def recognises(file: BundleFile) -> bool:
    """Whether the file is a Day One journal."""
    entries = file.fields.get("entries")
    return entries is not None and ("metadata" in file.fields or b'"creationDate"' in file.head)


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the journal's entries."""
    file.claim_beside("(photos|videos|audios|pdfs)/.*")
    return read_each(file, "entries", DayOneEntry, partial(_read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer, record: DayOneEntry) -> Iterator[ImportItem]:
    """Convert one Day One entry, with its recordings and a note for each attachment left out."""
    zone = importer.zone
    try:
        zone = parse_zone(record.time_zone) if record.time_zone else zone
    except Refused:
        yield ImportNote.UNKNOWN_ZONE
    moment = parse_moment(record.creation_date, zone, zone)
    if record.is_all_day:  # stored as local midnight
        moment = replace(moment, at=None)
    text = _ESCAPED.sub(r"\1", _MEDIA.sub("", record.text or ""))
    for media in (record.photos, record.videos, record.pdf_attachments):
        yield from [ImportNote.MEDIA] * len(media or ())
    clips = []
    for audio in record.audios or ():
        if clip := audio.md5.isalnum() and file.beside(f"audios/{audio.md5[:32]}.m4a"):
            clips.append(clip.name)
        else:
            yield ImportNote.AUDIO_MISSING
    identity = [record.uuid] if record.uuid else [record.creation_date, text]
    yield importer.record(source_of("day-one", *identity), text, moment, tuple(clips))
