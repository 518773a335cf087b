"""Markdown daily notes, as Obsidian and its kind keep them: one entry a file."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, source_of
from vestige.core.moments import Moment, parse_moment
from vestige.exchange.bundle import Bundle, BundleFile
from vestige.exchange.dates import TIME, day_comes_first, find_date, to_iso
from vestige.exchange.records import Importer, ImportItem, read_or_skip

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_DATED = r"""(?im)^{}[ \t]*:[ \t]*["']?([^"'#\n]+)"""
_COMMENT = re.compile(r"%%.*?%%", re.DOTALL)
_EMBED = re.compile(r"!\[\[[^\[\]\n]*\]\]|!\[[^\[\]\n]*\]\([^()\n]*\)")
_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_UNWRITTEN = re.compile(r"#{1,6}(\s.*)?|([-*+>]|\d+\.)?\s*(\[ ?\])?|[-*_=]{3,}")

_day_first = WeakKeyDictionary[Bundle, bool | None]()


def recognises(file: BundleFile) -> bool:
    """Whether the file is Markdown, or a text file with a date in its name."""
    if file.suffix == ".txt":
        with suppress(Refused):
            return find_date(file.name, True) is not None
    return file.suffix in (".md", ".markdown")


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the note as one entry, or the reason why it is skipped."""
    return iter(read_or_skip(file.name, _read_entry, file, file.text(), importer))


def _read_entry(file: BundleFile, content: str, importer: Importer) -> Iterator[ImportItem]:
    """Convert a note to an entry, without its front matter, comments and embeds."""
    front = _FRONT_MATTER.match(content)
    moment = _moment(file, front[1] if front else "", importer.zone)
    body, embeds = _EMBED.subn("", _COMMENT.sub("", content[front.end() if front else 0 :]))
    text = _LINK.sub(r"\1", body).strip()
    if all(_UNWRITTEN.fullmatch(line.strip()) for line in text.splitlines()):
        raise Refused("imports.why.only_headings" if text else "imports.why.blank")
    yield from [ImportNote.MEDIA] * embeds
    source = source_of("daily-note", unicodedata.normalize("NFC", file.name))
    text = text.removeprefix(f"# {file.path.stem}\n")
    yield replace(importer.record(source, text, moment), movable=True)


def _moment(file: BundleFile, front_matter: str, zone: dt.tzinfo) -> Moment:
    """Work out when a note was written.

    The date is the name's if it has one. Front matter may add a time on that same day.
    """
    if file.bundle not in _day_first:
        _day_first[file.bundle] = day_comes_first(file.bundle.files)
    day_first = _day_first[file.bundle]
    stated = []
    for key in ("date", "created"):
        if value := re.search(_DATED.format(key), front_matter):
            with suppress(Refused):  # a template's placeholder
                stated.append(_parse_front_matter_date(value[1].strip(), day_first, zone))
    try:
        named = find_date(file.path.name, day_first) or find_date(file.name, day_first)
    except Refused:
        if not stated:
            raise
        named = None
    if not named and not stated:
        raise Refused("imports.why.undated")
    day = named[0] if named else stated[0].date
    timed = (moment for moment in stated if moment.at and moment.date == day)
    return next(timed, None) or parse_moment(f"{day}", zone)


def _parse_front_matter_date(value: str, day_first: bool | None, zone: dt.tzinfo) -> Moment:
    """Parse a date, and any time, from a front matter value."""
    with suppress(Refused):
        return parse_moment(value, zone)
    _, rest = find_date(value, day_first) or (None, "")
    time = re.search(TIME, rest)
    return parse_moment(to_iso(value, time[0] if time else "", day_first), zone)
