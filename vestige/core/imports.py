"""What an importer finds in a file, and what became of it."""

from msgspec import Struct

from vestige.core.entries import Entry


class Imported(Struct, frozen=True):
    """`source` names the record in its file, and is what makes a second import add nothing."""

    source: str
    entry: Entry


class Skipped(Struct, frozen=True):
    where: str
    why: str


class ImportReport(Struct, frozen=True):
    added: int
    duplicates: int
    skipped: tuple[Skipped, ...]
    unread: int  # how many of those added wait to be read
