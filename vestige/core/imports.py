"""What an importer finds in a file, and what became of it."""

import datetime as dt
import hashlib
from collections.abc import Iterable
from enum import StrEnum

import msgspec
from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import PatternState

MAX_ID = 200
MAX_SKIPPED = 1000  # listed; the rest are only counted
MAX_SKIPPED_CHARACTERS = 500  # a reason or a place may quote the file, at any length


class QueuePosition(Struct, frozen=True):
    """An entry's position in the order of capture and reading, which spaces out repeated lines."""

    turn: int | None = None
    read_order: int | None = None
    matched: bool = False


class DateOrder(StrEnum):
    """Which number comes first in a date such as 03/04/25."""

    DAY = "day"
    MONTH = "month"
    YEAR = "year"


class KnownBy(StrEnum):
    """What a record's source is made of, and so how far it can be trusted to name the record."""

    ID = "id"
    PATH = "path"  # which changes when a file is moved, and which another folder may have too
    TIME = "time"  # with its words, so it changes when they do
    EXPORT = "export"  # Vestige's own name for it


class ImportedEntry(Struct, frozen=True):
    """An entry that was read from a file, and isn't stored yet.

    Only a capture restored from an export has no `source`. An entry with `clips` may have no text
    until they are heard.
    """

    source: str | None
    entry: Entry
    where: str = ""
    clips: tuple[str, ...] = ()  # names of audio files beside the record
    place: QueuePosition | None = None  # it comes whole from an export, and isn't worked out again
    known_by: KnownBy = KnownBy.ID
    stamp: str = ""  # the time that it begins at, as written, if it was split from a longer text
    whole: str | None = None  # the source of that text, if it could have been imported as a note

    @property
    def fixed(self) -> bool:
        """Whether its name alone identifies it, as with audio or a record of Vestige's export."""
        return self.known_by is KnownBy.EXPORT or bool(self.clips)

    @property
    def name(self) -> str:
        """What identifies the record: its source, or else its entry's id."""
        return self.source or self.entry.id


class ImportedPatternState(Struct, frozen=True):
    """The state, such as skipped, that another app gave to its pattern on these entries."""

    kind: PatternKind
    state: PatternState
    sources: tuple[str, ...]


class Skipped(Struct, frozen=True):
    """A record that wasn't imported: where it is, and why."""

    where: str
    why: str


class SkippedList:
    """Counts every skipped record, and lists the first `MAX_SKIPPED` of them."""

    def __init__(self, listed: Iterable[Skipped] = (), unlisted: int = 0) -> None:
        self.listed = list(listed)
        self.unlisted = unlisted

    def add(self, skipped: Skipped) -> None:
        """Record one skipped record, listing it if there is room."""
        if len(self.listed) < MAX_SKIPPED:
            most = MAX_SKIPPED_CHARACTERS
            self.listed.append(Skipped(skipped.where[:most], skipped.why[:most]))
        else:
            self.unlisted += 1

    def extend(self, other: "SkippedList") -> None:
        """Record all that another list has skipped."""
        for skipped in other.listed:
            self.add(skipped)
        self.unlisted += other.unlisted


class ImportNote(StrEnum):
    """What the user should know of an import, though no entry was skipped for it."""

    MEDIA = "media"
    AUDIO_MISSING = "audio_missing"
    GUESSED_TIME = "guessed_time"
    UNKNOWN_ZONE = "unknown_zone"
    DIFFERS = "differs"
    FUTURE = "future"
    OTHER_FILES = "other_files"
    ACTIVITY = "activity"
    MOOD_ONLY = "mood_only"
    OTHER_NOTES = "other_notes"
    TEMPLATE = "template"
    AMBIGUOUS = "ambiguous"
    BLANK = "blank"
    GROWN = "grown"


class ImportOutcome(StrEnum):
    """What importing one record came to."""

    NEW = "new"
    HAD = "had"
    DIFFERS = "differs"  # had, with other words
    GROWN = "grown"  # had, and given its new words
    DELETED = "deleted"
    SILENT = "silent"


class Memo(Struct, frozen=True):
    """A record that is only audio. It becomes an entry if speech is heard in it."""

    where: str
    source: str


class ImportReport(Struct, frozen=True):
    """What an import added, already had and skipped."""

    added: int
    duplicates: int
    skipped: tuple[Skipped, ...]
    unread: int  # how many of those added wait to be read
    formats: tuple[str, ...] = ()
    deleted: int = 0  # how many of those skipped `bring_back` would add
    recordings: int = 0  # audio files queued for transcription
    memos: tuple[Memo, ...] = ()  # neither added nor skipped yet
    notes: tuple[str, ...] = ()
    more_skipped: int = 0  # beyond those that `skipped` lists
    grown: int = 0  # how many of the duplicates were given new words
    blank: int = 0  # how many of those skipped were understood, and had nothing written
    ambiguous: int = 0  # how many of those skipped a `DateOrder` would add
    other_notes: int = 0  # notes that were left out, and that `all_notes` would read

    @property
    def failed(self) -> bool:
        """Whether records were skipped, and none was added, known, deleted, blank or a memo."""
        recognised = self.added or self.duplicates or self.deleted or self.blank or self.memos
        return bool(self.skipped) and not recognised

    @property
    def skipped_count(self) -> int:
        """How many records were skipped, listed or not."""
        return len(self.skipped) + self.more_skipped


class PastImport(Struct, frozen=True):
    """An import, and how much of what it added is still here."""

    at: dt.datetime
    entries: int
    recordings: int
    export_left: str | None = None  # after an undo of most of the diary: the export from before
    grown: int = 0  # older entries that it gave new words


def source_of(*identity: str | int) -> str:
    """Hash what identifies a record into an id that holds none of its words."""
    return hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:24]


def checked_id(given: str) -> str:
    """Return an id from a file, refusing one that is empty, long, padded or unprintable."""
    if not given.isprintable() or not 0 < len(given) <= MAX_ID or given != given.strip():
        raise Refused("imports.why.bad_id", limit=MAX_ID)
    return given
