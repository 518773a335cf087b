"""Annotating and reviewing. An annotation is part of its entry's record, and goes where it goes."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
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
    """Confirm an entry's label or change it, and annotate it as reviewed.

    Returns the entry, and how it stood before, for an undo.
    """
    entry = await entries.find(db, prefix)
    was = entry.reading.label
    label = label or was.value
    if label is not was.counted:
        await revisions.edit(db, entry.id, None, None, Correction(label), now)
    verdict = Annotation(REVIEW, RIGHT if label is was.value else WRONG)
    before = Reviewed(entry.id, was, Annotation(REVIEW, entry.annotations.get(REVIEW)))
    return await annotate(db, entry.id, verdict, now), before


async def undo_review(db: Connection, before: Reviewed, now: dt.datetime) -> Entry:
    """Put back the label and the annotation that an entry had before its review."""
    entry = await entries.find(db, before.entry)
    if entry.reading.label != before.label:
        await readings.save(
            db, [replace(entry, reading=replace(entry.reading, label=before.label))]
        )
        await matching.match(db, now)
    return await annotate(db, entry.id, before.annotation, now)
