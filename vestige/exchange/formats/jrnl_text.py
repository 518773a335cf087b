"""A jrnl journal as text: each entry starts at a line `[date time] title`."""

import re
from collections import Counter
from collections.abc import Iterator

from vestige.core.imports import ImportedEntry, Skipped, source_of
from vestige.core.moments import parse_moment
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import TIME, day_comes_first, to_iso
from vestige.exchange.records import Importer, ImportItem, place, read_or_skip
from vestige.wording import say

_WORDS = r"(?:[A-Za-z]{3,9},? ){0,2}"  # a weekday, a month
_DATE = rf"{_WORDS}\d{{1,4}}[-./, ]+(?:\d\d?[-./]|[A-Za-z]{{3,9}}[-, ]+)?\d{{1,4}}"
_STAMP = rf"(?P<date>{_DATE})(?:T|,?[^\S\n]+(?:at )?)(?P<time>{TIME})"
_HEADER = re.compile(rf"^\ufeff?\[{_STAMP}\][^\S\n]", re.MULTILINE)
_OLD_HEADER = re.compile(rf"^(?=\d{{4}}-){_STAMP} ", re.MULTILINE)  # version 1 had no brackets
_STAR = re.compile(r"\A(.*) \*[ \t]*$", re.MULTILINE)


class Journal:
    """Gives a jrnl journal's entries the same ids whether they come as text or as JSON."""

    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._seen = Counter[tuple[str, str]]()

    def record(self, when: str, text: str) -> ImportedEntry:
        """Make an entry, identified by its minute and its words. jrnl's JSON has no seconds."""
        identity = when[: len("2027-01-05T11:15")], "".join(text.split())
        self._seen[identity] += 1
        source = source_of("jrnl", *identity, self._seen[identity])
        return self._importer.record(source, text, parse_moment(when, self._importer.zone))


def recognises(file: BundleFile) -> bool:
    """Whether the file has jrnl's dated entry headers."""
    head = file.head.decode(errors="replace").replace("\r", "\n").lstrip()
    if file.suffix == ".md":  # a daily note may well have a log in it
        return bool(_HEADER.match(head)) and not re.search(r"\d{4}", file.path.name)
    return not file.fields and bool(_HEADER.search(head) or _OLD_HEADER.match(head))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield an entry for each dated header in the journal."""
    text, journal = file.text(), Journal(importer)
    headers = list(_HEADER.finditer(text)) or list(_OLD_HEADER.finditer(text))
    day_first = day_comes_first(header["date"] for header in headers)
    starts = [*(header.start() for header in headers), len(text)]

    def record(header: re.Match[str], end: int) -> Iterator[ImportItem]:
        when = to_iso(header["date"], header["time"], day_first)
        yield journal.record(when, _STAR.sub(r"\1", text[header.end() : end]))

    if text[: starts[0]].strip():
        yield Skipped(place(file, "line", 1), say("imports.why.before_first"))
    line = 1 + text.count("\n", 0, starts[0])
    for header, end in zip(headers, starts[1:], strict=True):
        yield from read_or_skip(place(file, "line", line), record, header, end)
        line += text.count("\n", header.start(), end)
