"""Annotating and reviewing. An annotation is part of its entry's record, and goes where it goes."""

import datetime as dt
from functools import reduce

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.items.edits import replace_item
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Label
from vestige.features.counts.rules.annotations import (
    REVIEW,
    RIGHT,
    WRONG,
    Annotation,
    Reviewed,
    with_annotation,
)
from vestige.features.learning.store import feedback
from vestige.store import entries, matching, readings, revisions


async def annotate(db: Connection, prefix: str, annotation: Annotation, now: dt.datetime) -> Entry:
    """Set or remove an entry's annotation, record that in the ledger, and return the entry."""
    entry = with_annotation(await entries.find(db, prefix), annotation)
    await entries.save(db, [entry])
    await feedback.record_annotation(db, entry, annotation.kind, annotation.label, now)
    return entry


async def review(
    db: Connection, prefix: str, label: Label | None, now: dt.datetime
) -> tuple[Entry, Reviewed]:
    """Confirm an entry's label or change it to `label`, and annotate it as right or wrong.

    None, or the label that it has, says that it is right, and also confirms its candidate episodes
    and facts. Returns the entry, and how it stood before, for an undo.
    """
    entry = await entries.find(db, prefix)
    was = entry.reading.label
    label = label or was.value
    edits = entry.item_edits
    if label is was.value and (waiting := entry.reading.candidate_day_items):
        confirmed = reduce(lambda so_far, item: replace_item(so_far, item, item), waiting, entry)
        await readings.save(db, [confirmed])
        await matching.match(db, now)
    if label is not (await entries.find(db, entry.id)).reading.label.counted:
        await revisions.edit(db, entry.id, None, None, Correction(label), now)
    verdict = Annotation(REVIEW, RIGHT if label is was.value else WRONG)
    before = Reviewed(entry.id, was, Annotation(REVIEW, entry.annotations.get(REVIEW)), edits)
    return await annotate(db, entry.id, verdict, now), before


async def undo_review(db: Connection, before: Reviewed, now: dt.datetime) -> Entry:
    """Put back the label, the items and the annotation that an entry had before its review."""
    entry = await entries.find(db, before.entry)
    edits = entry.item_edits if before.item_edits is None else before.item_edits
    if (entry.reading.label, entry.item_edits) != (before.label, edits):
        reading = replace(entry.reading, label=before.label)
        await readings.save(db, [replace(entry, reading=reading, item_edits=edits)])
        await matching.match(db, now)
    return await annotate(db, entry.id, before.annotation, now)
