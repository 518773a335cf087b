"""What an export holds beside its entries, and the state of the kept export."""

import datetime as dt

from msgspec import Struct

from vestige.core.days.marks import MarkedDate
from vestige.core.imports import QueuePosition
from vestige.core.ledger import LedgerLine
from vestige.core.patterns.lifecycle import Lifecycle
from vestige.core.patterns.pattern import Pattern
from vestige.core.settings import Settings
from vestige.core.tags.rules import TagRule

ACTIVITY_FILE = "activity.json"
LOCAL_SETTINGS = ("welcomed",)  # these describe a device, not a diary, and don't travel


class PatternUndo(Struct, frozen=True):
    """A pattern's state before the user skipped, dropped or restarted it."""

    pattern: str
    life: Lifecycle


class ExportMetadata(Struct, frozen=True):
    """Everything in an export but its entries: settings, patterns and marks of deletions."""

    settings: Settings | None
    patterns: list[Pattern]
    undo: list[PatternUndo]
    tombstones: list[str]
    ledger: list[LedgerLine] = []
    words: list[str] = []  # that speech should get right
    removed_words: list[str] = []  # their hashes
    tag_rules: list[TagRule] = []
    marks: list[MarkedDate] = []
    medicine: str = ""  # the one that the user chose


class ExportSnapshot(Struct, frozen=True):
    """The whole store at one instant, for export. Each entry is still its stored JSON."""

    entries: list[tuple[str, str | None, QueuePosition]]  # with its source
    belongings: ExportMetadata
    recordings: int
    activity: bytes | None = None  # a file of its own, which only `activity import` reads


class ExportReport(Struct, frozen=True):
    """Where an export was written, and how much it holds."""

    path: str
    entries: int
    recordings: int  # audio that waits for its transcript, which no export holds


class KeptExport(Struct, frozen=True):
    """Where the kept export is, and whether it is up to date."""

    path: str
    renewed: dt.datetime | None
    stale: bool
    holds_deleted: bool  # it is from before a deletion
    trouble: str | None  # why it can't be renewed
    others: tuple[str, ...] = ()  # kept exports of other stores in the same folder
