"""Giving older entries the words and tags that an import brought, and taking them back."""

import datetime as dt
from collections.abc import Mapping, Sequence

from aiosqlite import Connection
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.imports import source_of
from vestige.core.items.edits import carry_edits
from vestige.core.reimports import Placement
from vestige.core.versions import spans_of
from vestige.store import entries, erasure, readings
from vestige.store.sql import IN_LIST, pack, rows
from vestige.store.work import queue


class Growth(Struct, frozen=True):
    """How to make an entry what it was before an import. It holds no words."""

    grown_hash: str  # of the text that the import left
    kept: list[tuple[int, int]] | None  # the spans of it that were there before; None for all
    imported_digest: str | None
    had_tags: bool
    source: str | None


async def apply(db: Connection, batch: int, placements: Sequence[Placement]) -> None:
    """Save the entries that these placements change, and record the changes with the import."""
    before, after, renamed = dict[str, Entry](), dict[str, Entry](), dict[str, str]()
    for placed in placements:
        if placed.change:
            old, after[old.id] = placed.change
            before.setdefault(old.id, old)
            renamed |= {old.id: placed.source} if placed.source else {}
    if not after:
        return
    query = f"SELECT id, source FROM entries WHERE id {IN_LIST}"
    record = {
        entry_id: _growth(before[entry_id], after[entry_id], source)
        for entry_id, source in await rows(db, query, pack(list(after)))
    }
    await _save(db, [(before[entry_id], new) for entry_id, new in after.items()], renamed)
    query = "UPDATE imports SET body = json_set(body, '$.grown[#]', json(?)) WHERE seq = ?"
    await db.execute(query, [pack(record), batch])


async def undo(db: Connection, steps: Sequence[Mapping[str, Growth]], now: dt.datetime) -> None:
    """Take back what `apply` added, the latest first. An entry that was edited since is left."""
    for step in reversed(steps):
        changes = []
        for entry in await entries.by_ids(db, list(step)):
            if (growth := step[entry.id]).grown_hash == source_of(entry.text):
                spans = growth.kept or [(0, len(entry.text))]
                earlier = replace(
                    entry,
                    text="".join(entry.text[start:end] for start, end in spans),
                    imported_digest=growth.imported_digest,
                    imported_tags=entry.imported_tags if growth.had_tags else (),
                )
                changes.append((entry, earlier))
        await _save(db, changes, {new.id: step[new.id].source for _, new in changes})
        for old, new in changes:
            if old.text != new.text:
                await erasure.forget_old_words(db, old, now)


def _growth(old: Entry, new: Entry, source: str | None) -> Growth:
    """Build the record of how an import changed an entry, from which it can be undone."""
    kept = None if old.text == new.text else spans_of(old.text, new.text)
    return Growth(source_of(new.text), kept, old.imported_digest, bool(old.imported_tags), source)


async def _save(
    db: Connection, changes: Sequence[tuple[Entry, Entry]], sources: Mapping[str, str | None]
) -> None:
    """Save changed entries and their sources. Those with other words go back to the backlog."""
    query = "UPDATE OR IGNORE entries SET source = ?2 WHERE id = ?1"
    await db.executemany(query, sources.items())
    await readings.save(db, [new for old, new in changes if new.text == old.text])
    reworded = [carry_edits(old, new) for old, new in changes if new.text != old.text]
    ids = pack([entry.id for entry in await queue.enqueue(db, reworded)])
    await db.execute(f"UPDATE entries SET backlog = 1 WHERE id {IN_LIST}", [ids])
