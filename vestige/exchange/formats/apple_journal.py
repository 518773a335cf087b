"""Apple Journal's export: an HTML page for each entry, which has a date and no time of day."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.imports import ImportNote, KnownBy, source_of
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import find_stamp
from vestige.exchange.html_text import plain_text
from vestige.exchange.records import Importer, ImportItem, read_or_skip

_HEADER = re.compile(r"""<div class=["']pageHeader["']>(.*?)</div>""", re.DOTALL)
_NOT_THE_WRITERS = ("pageHeader", "assetGrid", "reflectionPrompt")


def recognises(file: BundleFile) -> bool:
    """Whether the file is a page of an Apple Journal export."""
    if file.suffix not in (".html", ".htm"):
        return False
    return all(name in file.content for name in (b"pageContainer", b"pageHeader"))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the page as one entry, or the reason why it is skipped."""
    root = re.escape(file.name.removesuffix(f"Entries/{file.path.name}"))
    file.bundle.claim(re.compile(rf"{root}(?:index\.html|Resources/.*)"))
    return iter(read_or_skip(file.name, _read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Convert a page's title and body to an entry, dated by its header or else its name."""
    page = file.text()
    header = _HEADER.search(page)
    stamps = filter(
        None, [header and find_stamp(plain_text(header[1])), find_stamp(file.path.stem)]
    )
    # The header is in the phone's language and order; the name is always year first.
    stamp = min(stamps, key=lambda each: len(each.readings) != 1, default=None)
    if not stamp:
        raise Refused("imports.why.no_time")
    moment = stamp.moment(importer.zone, importer.date_order)
    yield from [ImportNote.MEDIA] * len(re.findall(r"class=.gridItem\b", page))
    name = unicodedata.normalize("NFC", file.path.name)
    source = source_of("apple-journal", f"{moment.date}", name)
    record = importer.record(source, plain_text(page, _NOT_THE_WRITERS), moment)
    yield replace(record, known_by=KnownBy.PATH)
