"""Daylio's CSV export. Only a row with a note is an entry."""

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportedEntry, ImportNote, KnownBy, source_of
from vestige.core.moments import parse_moment
from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.exchange.dates import find_stamp, infer_order, to_iso
from vestige.exchange.records import (
    Importer,
    ImportItem,
    NothingWritten,
    joined,
    place,
    read_or_skip,
)

_CELL = r'(?=(?:.*[,;\t|])?[ "]*{}[ "]*(?:[,;\t|]|$))'
_HEADER = re.compile(rf"(?im)^{_CELL.format('(?:full[_ ]date|year)')}{_CELL.format('mood')}.*")
_ENTITY = re.compile(r"&(?:nbsp|amp|lt|gt|quot|#39);")
_BREAK = re.compile(r"<br\s*/?>|</(?:li|p|div)>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:b|i|u|s|em|strong|strike|p|div|ul|ol|li)>", re.IGNORECASE)
_LIST = re.compile(r"(?<=[^\n])(?=<[uo]l>)", re.IGNORECASE)


def recognises(file: BundleFile) -> bool:
    """Whether the file has the header of Daylio's CSV."""
    return bool(_HEADER.search(file.head[:2000].decode(errors="replace").replace("\r", "\n")))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield an entry for each row with a note, and a reason for each other row."""
    (_, header), *rows = _rows(file.text())
    names = [name.strip().lower().replace(" ", "_") for name in header or ()]
    for name in ("date" if "year" in names else "full_date", "time", "note"):
        if name not in names:
            raise Unreadable("imports.why.no_column", name=name)
    width = max(number for number, name in enumerate(names, 1) if name)
    dates = (_date(dict(zip(names, row, strict=False))) for _, row in rows if row)
    order = infer_order(map(find_stamp, dates), importer.date_order)

    def record(row: list[str] | None) -> Iterator[ImportItem]:
        if row is None or "".join(row[width:]).strip():
            raise Refused("imports.why.bad_row")
        cells = dict(zip(names, row, strict=False))
        text = note_text(cells.get("note_title", ""), cells.get("note", ""))
        when = to_iso(_date(cells), cells.get("time", ""), order)
        yield to_record(importer, when, text, cells.get("activities", "").split("|"))

    for line, row in rows:
        if row != header:
            yield from read_or_skip(place(file, "line", line), record, row)


def note_text(title: str, note: str) -> str:
    """Join a title and note as plain text. Raise `NothingWritten` if both are blank."""
    if not (text := joined(_strip_html(title), _strip_html(note))):
        raise NothingWritten("imports.why.mood_only", ImportNote.MOOD_ONLY)
    return text


def to_record(importer: Importer, when: str, text: str, activities: Iterable[str]) -> ImportedEntry:
    """Make an entry, identified by its local time and its words."""
    source = source_of("daylio", when[: len("2027-01-05T11:15:00")], text)
    record = importer.record(source, text, parse_moment(when, importer.zone), tags=activities)
    return replace(record, known_by=KnownBy.TIME)


def _date(cells: dict[str, str]) -> str:
    """Return a row's date. Older exports have the year apart from a day such as "March 4"."""
    return cells.get("full_date") or f"{cells.get('date', '')} {cells.get('year', '')}".strip()


def _rows(text: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row from the header on, with its line number. A row with an open quote is None."""
    header = _HEADER.search(text)
    start = text.count("\n", 0, header.start()) if header else 0
    delimiter = max(",;\t|", key=(header[0] if header else "").count)
    lines = io.StringIO(text).readlines()
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            if "".join(row := next(reader)).strip():
                yield start + 1, row
            start += reader.line_num
        except csv.Error:  # only this line is lost, not all that its quote ran over
            start += 1
            yield start, None


def _strip_html(note: str) -> str:
    """Return a note as plain text, with line ends for its breaks and list items."""
    bare = _TAG.sub("", _LIST.sub("\n", _BREAK.sub("\n", note)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), bare)
