"""jrnl's YAML export: a file for each entry, with its text inside the front matter.

It is read by its fixed layout, since its tabs and unquoted titles aren't valid YAML.
"""

import re
from collections.abc import Iterator

from vestige.core.errors import Refused
from vestige.exchange.bundle import BundleFile
from vestige.exchange.dates import find_stamp
from vestige.exchange.formats.jrnl_text import Journal
from vestige.exchange.records import Importer, ImportItem, joined, read_or_skip

_LAYOUT = re.compile(
    r"(?:--- *\n)?title:(?P<title>.*)\ndate: (?P<date>.*)\nstarr?ed: .*\ntags:.*\n"
    r"(?:(?:uuid:|creator:|    ).*\n)*(?:body: \|)?"
)


def recognises(file: BundleFile) -> bool:
    """Whether the file is one entry of jrnl's YAML export."""
    return bool(_LAYOUT.match(re.sub("\r\n?", "\n", file.head.decode(errors="replace"))))


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the file's entry, or the reason why it is skipped."""
    return iter(read_or_skip(file.name, _read_entry, file, importer))


def _read_entry(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Convert the file to an entry of its title and body, or refuse one with no date.

    The date in the file's name settles the order of day and month in the one inside.
    """
    fields = _LAYOUT.match(text := file.text())
    if not fields or not (stamp := find_stamp(fields["date"])):
        raise Refused("imports.why.no_time")
    order = stamp.order_shown_by(file.path.stem[: len("2027-01-05")]) or importer.date_order
    body = re.sub(r"(?m)^\t|^\.\.\.\s*\Z", "", text[fields.end() :])
    when = stamp.isoformat(order)
    yield Journal(importer).record(when, joined(fields["title"], body))
