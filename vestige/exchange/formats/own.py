"""Vestige's own export. Anyone may have edited it, so nothing in it is taken on trust."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, structs

from vestige.core.days.factors import parse_factor
from vestige.core.days.marks import MarkedDate, checked_mark, checked_medicine
from vestige.core.entries import Entry, Status, storable_text
from vestige.core.errors import Refused
from vestige.core.exports import ACTIVITY_FILE, ExportMetadata, PatternUndo
from vestige.core.imports import ImportedEntry, ImportNote, KnownBy, QueuePosition, checked_id
from vestige.core.items.changes import MOST_HOURS
from vestige.core.ledger import LedgerLine, checked_line
from vestige.core.moments import YEARS, Moment
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import Lifecycle, PatternState
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.window import BLOCKS, WEEKDAYS
from vestige.core.reading.readings import Item, ItemKind
from vestige.core.settings import Settings
from vestige.core.speech_words import checked_word
from vestige.core.tags.rules import TagRule, checked_rule
from vestige.exchange.archive import FORMAT, VERSION
from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.exchange.records import Importer, ImportItem, field, read_each

Count = Annotated[int, Meta(ge=0, lt=2**31)]
TombstoneHash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]

_KEYS = {
    PatternKind.LABEL: [{"label"}],
    PatternKind.SMALL_HOURS: [{"block"}],
    PatternKind.COMMITMENT: [{"topic"}],
    PatternKind.WORD: [{"word"}],
    PatternKind.DRIFT: [{"word"}],
    PatternKind.TEMPORAL: [{"day"}, {"weekday", "block"}, {"weekday", "block", "label"}],
    PatternKind.TAG_PAIR: [{"label", "tags"}],
    PatternKind.CONTEXT: [{"label", "tags"}],
    PatternKind.FOLLOWS: [{"label", "after"}],
    PatternKind.DAY_LINK: [{"label", "factor", "lag", "direction"}],
    PatternKind.CHANGE: [{"label", "since", "direction"}],
    PatternKind.TIMING: [{"label", "timed_from"}],
}
_TAGS = {PatternKind.CONTEXT: 1, PatternKind.TAG_PAIR: 2}


class ExportedEntry(Struct, frozen=True):
    """One entry in an export, with where it came from and its place in the queue."""

    entry: Entry
    source: str | None = None
    turn: Count | None = None
    read_order: Count | None = None
    matched: bool = False


def recognises(file: BundleFile) -> bool:
    """Whether the file is the JSON of a Vestige export."""
    return bytes(file.fields.get("format", b"")) == f'"{FORMAT}"'.encode()


def read(file: BundleFile, importer: Importer) -> Iterator[ImportItem]:
    """Yield the export's entries, then its patterns, settings and other metadata."""
    file.claim_beside(r"entries/.*\.md")
    if file.beside(ACTIVITY_FILE):
        file.claim_beside(ACTIVITY_FILE)
        yield ImportNote.ACTIVITY
    if (version := field(file, "version", int, VERSION)) > VERSION:
        raise Unreadable("imports.why.newer", version=version)
    patterns: list[Pattern] = []
    ledger: list[LedgerLine] = []
    words: list[str] = []
    tag_rules: list[TagRule] = []
    marks: list[MarkedDate] = []

    def collect(pattern: Pattern) -> Iterator[ImportItem]:
        patterns.append(_checked_pattern(pattern))
        return iter(())

    def chain(line: LedgerLine) -> Iterator[ImportItem]:
        ledger.append(checked_line(line))
        return iter(())

    def tag_by(rule: TagRule) -> Iterator[ImportItem]:
        checked_id(rule.id)
        tag_rules.append(checked_rule(rule))
        return iter(())

    def keep_mark(mark: MarkedDate) -> Iterator[ImportItem]:
        marks.append(checked_mark(mark))
        return iter(())

    def list_word(word: str) -> Iterator[ImportItem]:
        words.append(checked_word(word))
        return iter(())

    yield from read_each(file, "entries", ExportedEntry, _read_entry)
    yield from read_each(file, "patterns", Pattern, collect, "pattern")
    yield from read_each(file, "ledger", LedgerLine, chain, "ledger")
    yield from read_each(file, "tag_rules", TagRule, tag_by, "tag_rule")
    yield from read_each(file, "marks", MarkedDate, keep_mark, "mark")
    medicine = field(file, "medicine", str, "")
    yield from read_each(file, "words", str, list_word, "word")
    ids = {pattern.id for pattern in patterns}
    undo = [
        u
        for u in field(file, "undo", list[PatternUndo], [])
        if u.pattern in ids and _is_valid_lifecycle(u.life)
    ]
    settings = field(file, "settings", Settings, Settings()) if "settings" in file.fields else None
    if settings and (hours := settings.small_hours) and (hours.first.tzinfo or hours.last.tzinfo):
        raise Unreadable("errors.bad_hours", text=f"{hours.first}-{hours.last}")
    tombstones = field(file, "tombstones", list[TombstoneHash], [])
    removed = field(file, "removed_words", list[TombstoneHash], [])
    yield ExportMetadata(
        settings,
        patterns,
        undo,
        tombstones,
        ledger=ledger,
        tag_rules=tag_rules,
        marks=marks,
        medicine=medicine and checked_medicine(medicine),
        words=words,
        removed_words=removed,
    )


def _read_entry(record: ExportedEntry) -> Iterator[ImportItem]:
    """Yield one exported entry, or refuse it if its id, time, text or items are invalid.

    One whose text no longer has its quotes is reset, to be read again.
    """
    entry = record.entry
    checked_id(entry.id)
    source = None if record.source is None else checked_id(record.source)
    if not _is_valid_moment(entry.moment):
        raise Refused("imports.why.bad_moment")
    storable_text(entry.text)
    if not all(map(_is_valid_item, (*entry.reading.items, *(e.item for e in entry.item_edits)))):
        raise Refused("imports.why.bad_item")
    done = entry.status is Status.DONE
    place = QueuePosition(record.turn, record.read_order if done else None, record.matched and done)
    if not all(quote in entry.text for quote in _quotes(entry)):  # its text was edited in the file
        unread = structs.replace(entry, status=Status.WAITING, lenses={}, screened=None)
        own = tuple(structs.replace(edit, span=None) for edit in entry.item_edits if edit.item)
        unread = structs.replace(unread, follow_up=None, item_edits=own)
        yield ImportedEntry(source, unread, known_by=KnownBy.EXPORT)
    else:
        yield ImportedEntry(source, entry, place=place, known_by=KnownBy.EXPORT)


def _quotes(entry: Entry) -> Iterator[str]:
    """Yield every quote in an entry's reading."""
    reading = entry.reading
    yield reading.cue or ""
    yield reading.commitment.value.quote if reading.commitment.value else ""
    yield from (item.quote or "" for item in reading.items)
    yield from (span.quote for read in entry.lenses.values() for span in read.items)
    yield from (quote for flag in reading.flags for quote in flag.quotes)


def _is_valid_moment(moment: Moment) -> bool:
    """Whether a moment's date and time agree, and its year is in range."""
    at = moment.at
    sound = at is None or (at.tzinfo is not None and at.date() == moment.date)
    return sound and YEARS[0] - 1 <= moment.date.year <= YEARS[-1] + 1


def _is_valid_item(item: Item | None) -> bool:
    """Whether an item's values are in range, and it has a label only if it is an episode."""
    return item is None or (
        all(YEARS[0] - 2 <= day.year <= YEARS[-1] + 2 for day in (item.date, item.due) if day)
        and 0 <= (item.hours or 0) <= MOST_HOURS
        and (item.time is None or item.time.tzinfo is None)
        and (item.kind is ItemKind.EPISODE) == (item.label is not None)
    )


def _checked_pattern(pattern: Pattern) -> Pattern:
    """Return an exported pattern if it is consistent, or else refuse it."""
    kind, key = pattern.signature.kind, pattern.signature.key
    sound = (
        {name for name, value in structs.asdict(key).items() if value is not None} in _KEYS[kind]
        and len(key.tags or ()) == _TAGS.get(kind, 0)
        and key.lag in (None, 0, 1)
        and (key.factor is None or parse_factor(key.factor) == key.factor)
        and key.day in (None, 1)
        and (key.weekday is None or (key.weekday in WEEKDAYS and key.block in BLOCKS))
        and bool(pattern.title)
        and pattern.id == pattern.signature.id
        and _is_valid_moment(pattern.first_seen)
        and _is_valid_moment(pattern.last_seen)
        and _is_valid_lifecycle(pattern.life)
    )
    if not sound:
        raise Refused("imports.why.bad_pattern")
    return pattern


def _is_valid_lifecycle(life: Lifecycle) -> bool:
    """Whether a pattern's state is consistent: a skip, and only a skip, has an end."""
    until = life.skipped_until
    if life.state is not PatternState.SKIPPED:
        return until is None
    return until is not None and until.tzinfo is not None and until.year in YEARS
