"""Deciding whether an imported record is new, here already, or a longer form of an entry here.

A record's source names it, but names can be shared: two vaults both have a 2025-03-03.md. So the
words decide. Records that share a source and not their words are numbered in turn.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.imports import ImportedEntry, ImportOutcome, KnownBy, source_of
from vestige.core.moments import Moment
from vestige.core.versions import added_since, are_versions, digest, merged, spaced


class StoredEntry(Struct):
    """An entry in the store that a record may turn out to be."""

    name: str  # its source, or else its id
    entry: Entry
    requeued: bool  # it has left the backlog, as an edit makes it do
    in_this_import: bool

    @property
    def edited(self) -> bool:
        """Whether its words may have been changed since they were imported."""
        original = self.entry.imported_digest
        return digest(self.entry.text) != original if original else self.requeued


class Placement(Struct, frozen=True):
    """What to do with one record."""

    outcome: ImportOutcome
    source: str | None = None  # the numbered source of a new entry, or of a grown one
    change: tuple[Entry, Entry] | None = None  # an entry that gains words or tags: old, and new


def numbered_source(source: str, number: int) -> str:
    """Return the name of the nth record to have this source: itself for 0, and else a hash."""
    return source_of(source, number) if number else source


class Matcher:
    """Places some of an import's records among the stored entries that they might be.

    `deleted` is the numbered sources that have a tombstone, and `sources` is the whole import's.
    """

    def __init__(
        self, stored: Iterable[StoredEntry], deleted: Collection[str], sources: Collection[str]
    ) -> None:
        self._stored = {each.name: each for each in stored}
        self._deleted, self._sources = deleted, sources
        self._earlier = [each for each in self._stored.values() if not each.in_this_import]
        self._by_day = defaultdict(list)
        for each in self._earlier:
            self._by_day[each.entry.moment.date].append(each)
        self._taken: set[str] = set()  # numbered sources that a record has been given
        self._words: dict[str, str] = {}

    def place(self, records: Sequence[ImportedEntry], bring_back: bool) -> list[Placement]:
        """Decide for each record whether it is new, here already, changed, grown or was deleted.

        Exact matches are settled before looser ones. With `bring_back`, a deleted one counts as
        new.
        """
        exact = [self._place_exactly(record) for record in records]
        split_here = {r.whole for r, placed in zip(records, exact, strict=True) if placed}
        placements, first = [], dict[tuple[str, str | None], ImportOutcome]()
        for record, placed in zip(records, exact, strict=True):
            key = record.name, None if record.fixed else record.entry.imported_digest
            if not placed and key in first:  # the file has it twice
                gone = first[key] is ImportOutcome.DELETED
                placed = Placement(ImportOutcome.DELETED if gone else ImportOutcome.HAD)
            placed = placed or self._place_as_part(record) or self._place_as_version(record)
            if not placed:
                deleted_whole = record.whole in self._deleted and record.whole not in split_here
                placed = self._place_anew(record, bring_back, deleted_whole)
            first.setdefault(key, placed.outcome)
            placements.append(placed)
        return placements

    def _place_exactly(self, record: ImportedEntry) -> Placement | None:
        """Match a record to the entry that was imported from the same words, or return None.

        A `fixed` record is matched by its name instead, and is `DIFFERS` if its text has changed.
        """
        text, words = record.entry.text, record.entry.imported_digest
        if record.fixed:
            if not (stored := self._stored.get(record.name)):
                return None
            same = text in stored.entry.text if record.clips else text == stored.entry.text
            return self._had(record, stored) if same else Placement(ImportOutcome.DIFFERS)
        for stored in chain(self._with_its_source(record), self._of_its_day(record)):
            if (stored.entry.imported_digest or digest(stored.entry.text)) == words:
                self._taken.add(stored.name)
                return self._had(record, stored)
        return None

    def _place_as_version(self, record: ImportedEntry) -> Placement | None:
        """Match a record to an entry that is another version of it, or return None.

        The entry grows by the record's new words or, if the user edited it, only by those added at
        the end. With nothing to add, the outcome is `DIFFERS`.
        """
        if record.fixed:
            return None
        new = record.entry
        moved = () if record.name in self._deleted else self._of_its_day(record)
        timed_alike = (e for e in moved if bool(e.entry.moment.at) == bool(new.moment.at))
        for stored in chain(self._with_its_source(record), timed_alike):
            if stored.name in self._taken or stored.in_this_import:
                continue
            old = stored.entry
            added = added_since(new.text, old.imported_digest)
            alike = old.moment.date == new.moment.date and are_versions(old.text, new.text)
            if not (added or alike or self._is_presumed(record, stored)):
                continue
            self._taken.add(stored.name)
            if stored.edited:  # so what it lacks may have been taken out on purpose
                text = old.text + added
            else:
                text = merged(old.text, new.text) if alike or added else old.text
            if text == old.text:
                return self._had(record, stored, ImportOutcome.DIFFERS)
            grown = self._grow(record, stored, text=text, imported_digest=new.imported_digest)
            # Its source is made of its words, and a tombstone must know it by the latest.
            renamed = record.known_by is KnownBy.TIME and record.name not in self._stored
            return replace(grown, source=record.source if renamed else None)
        return None

    def _is_presumed(self, record: ImportedEntry, stored: StoredEntry) -> bool:
        """Whether to take an entry with no imported digest for this record, as they share a name.

        If the name is a path, the entry must also hold the record's words, or have been requeued.
        """
        if stored.entry.imported_digest or stored.name != record.name:
            return False
        if record.known_by is not KnownBy.PATH or stored.requeued:
            return True
        return spaced(record.entry.text) in spaced(stored.entry.text)  # it has another date here

    def _place_as_part(self, record: ImportedEntry) -> Placement | None:
        """Match a record split off at its time to an entry that holds it unsplit, or return None.

        The entry grows by any new words, unless it was requeued, as after an edit.
        """
        if not record.stamp:
            return None
        holders = self._earlier
        if record.whole:
            whole = [each for each in [self._stored.get(record.whole)] if each]
            holders = [*whole, *self._by_day[record.entry.moment.date]]
        text = record.entry.text
        opening = spaced(f"{record.stamp} {text.splitlines()[0]}")
        for stored in holders:
            if stored.name not in self._words:
                self._words[stored.name] = spaced(stored.entry.text)
            if stored.name == record.whole and stored.requeued and not stored.entry.imported_digest:
                return Placement(ImportOutcome.DIFFERS)
            if opening in self._words[stored.name] and not stored.in_this_import:
                fuller = merged(stored.entry.text, text)
                if stored.requeued or fuller == stored.entry.text:
                    return Placement(ImportOutcome.HAD)
                return self._grow(record, stored, text=fuller)
        return None

    def _place_anew(
        self, record: ImportedEntry, bring_back: bool, deleted_whole: bool
    ) -> Placement:
        """Place a record as new, under the first free number of its source.

        If that one was deleted, or the note that it is from, it is `DELETED` unless `bring_back`.
        """
        names = (numbered_source(record.name, number) for number in count())
        free = next(name for name in names if name not in self._stored and name not in self._taken)
        self._taken.add(free)
        if (free in self._deleted or deleted_whole) and not bring_back:
            return Placement(ImportOutcome.DELETED)
        return Placement(ImportOutcome.NEW, record.source and free)

    def _with_its_source(self, record: ImportedEntry) -> Iterator[StoredEntry]:
        """Yield the entries that have a record's source, under any number."""
        for number in count():
            if (name := numbered_source(record.name, number)) in self._stored:
                yield self._stored[name]
            elif name not in self._deleted:
                break

    def _of_its_day(self, record: ImportedEntry) -> Iterator[StoredEntry]:
        """Yield the unclaimed entries of a record's time, if its source may have changed."""
        if record.known_by in (KnownBy.PATH, KnownBy.TIME):
            for stored in self._by_day[record.entry.moment.date]:
                unclaimed = stored.name not in self._sources and stored.name not in self._taken
                if unclaimed and _same_minute(stored.entry.moment, record.entry.moment):
                    yield stored

    def _had(
        self, record: ImportedEntry, stored: StoredEntry, outcome: ImportOutcome = ImportOutcome.HAD
    ) -> Placement:
        """Return a placement that leaves an entry's words as they are.

        An entry that was imported with no tags takes the record's.
        """
        if record.entry.imported_tags and not stored.entry.imported_tags:
            return replace(self._grow(record, stored), outcome=outcome)
        return Placement(outcome)

    def _grow(self, record: ImportedEntry, stored: StoredEntry, **fields: object) -> Placement:
        """Change these fields of `stored`'s entry in memory, and return a `GROWN` placement for it.

        An entry that was imported with no tags takes the record's.
        """
        old = stored.entry
        stored.entry = replace(
            old, imported_tags=old.imported_tags or record.entry.imported_tags, **fields
        )
        return Placement(ImportOutcome.GROWN, change=(old, stored.entry))


def _same_minute(one: Moment, other: Moment) -> bool:
    """Whether two moments of one day show the same time, or either has none."""
    return not (one.at and other.at) or f"{one.at:%H%M}" == f"{other.at:%H%M}"
