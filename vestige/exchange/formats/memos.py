"""Voice memos. Each is dated here, and gets its words from the queue of recordings."""

import datetime as dt
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.core.moments import Moment, parse_moment
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import find_stamp
from vestige.exchange.memo_tags import tags_of
from vestige.exchange.records import Importer, ImportItem, read_or_skip

# Each group is named for the FFmpeg demuxer that reads it.
_MAGIC = re.compile(
    rb"(?P<mov>....ftyp(?!hei|mif|avif))|(?P<wav>(?:RIFF|RF64)....WAVE)|(?P<ogg>OggS)|(?P<flac>fLaC)"
    rb"|(?P<aac>\xff[\xf1\xf9])|(?P<mp3>ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])"
    rb"|(?P<matroska>\x1aE\xdf\xa3)|(?P<caf>caff\0)|(?P<aiff>FORM....AIF[FC])|(?P<amr>#!AMR)"
    rb"|(?P<asf>0&\xb2u\x8ef)|(?P<au>\.snd\0)|(?P<w64>riff\.\x91)|(?P<wv>wvpk)",
    re.DOTALL,
)
_VIDEOS = (".mov", ".m4v", ".cr3")


def recognises(file: BundleFile) -> bool:
    """Whether the file is audio, outside an Obsidian or Logseq vault.

    A vault's audio is its notes' attachments, and may be anyone's voice.
    """
    outside = file.bundle.vault_of(file.name) is None
    return outside and file.suffix not in _VIDEOS and bool(_MAGIC.match(file.head))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the memo as an entry that has audio and no text yet."""
    return iter(read_or_skip(file.name, _read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Make a memo's entry, dated by its tags, its name or else its modification time.

    A video gives no entry, and is only counted among the other files.
    """
    zone, magic = importer.zone, _MAGIC.match(file.head)
    with file.open() as stream:
        tags = tags_of(stream, magic and magic.lastgroup, importer.has_ffmpeg)
    if tags is None:
        yield ImportNote.OTHER_FILES
        return
    stamps = (tags.get(key, "") for key in ("apple_date", "broadcast", "creation_time", "date"))
    moments = [*filter(None, (_moment_from_tag(stamp, zone) for stamp in stamps))]
    moments += filter(None, [_moment_from_name(file.path.stem, importer)])
    if not moments:
        yield ImportNote.GUESSED_TIME
        with suppress(ValueError):  # a zip may hold a day 0
            moments.append(parse_moment(file.modified(zone).isoformat(), zone))
    if not moments:
        raise Refused("imports.why.no_time")
    if not (identity := tags.get("voice-memo-uuid")):
        digest = hashlib.sha256()
        with file.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        identity = digest.hexdigest()
    moment = next((moment for moment in moments if moment.at), moments[0])
    yield importer.record(source_of("memo", identity), "", moment, (file.name,))


def _moment_from_tag(stamp: str, zone: dt.tzinfo) -> Moment | None:
    """Parse a timestamp from a memo's tags, or return None if it is no use."""
    with suppress(Refused):  # often a year alone
        moment = parse_moment(stamp.strip("\0"), zone)
        return moment if moment.date.year > 1970 else None  # a clock that was never set
    return None


def _moment_from_name(name: str, importer: Importer) -> Moment | None:
    """Parse a date, and any time, from a memo's file name, or return None."""
    if stamp := find_stamp(name):
        if re.fullmatch(r"\d{4}", stamp.clock) and f" {stamp.clock}" not in name:
            stamp = replace(stamp, clock="")  # four digits alone are as often a counter
        with suppress(Refused):
            return stamp.moment(importer.zone, importer.date_order)
    return None
