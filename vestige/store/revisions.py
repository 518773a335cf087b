"""Changes to entries that are already stored: more speech, corrections, re-evals, new settings."""

import datetime as dt
from collections.abc import Callable

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import (
    Entry,
    Origin,
    Recording,
    SavedPart,
    Status,
    clean_text,
    with_transcript,
)
from vestige.core.errors import Refused
from vestige.core.items.answers import with_answer
from vestige.core.items.edits import TextChange, carry_edits
from vestige.core.parsing.typed import moved_moment
from vestige.core.reading import corrections
from vestige.core.reading.corrections import Correction, Reeval
from vestige.core.reading.readings import Reading
from vestige.core.settings import Settings, change_setting
from vestige.core.speech_words import spellings_after_edit
from vestige.core.voice.follow_ups import follow_up
from vestige.features import seams
from vestige.store import entries, erasure, matching, readings, settings
from vestige.store.audio import recordings
from vestige.store.transfer import imports
from vestige.store.work import queue


async def add_transcript(
    db: Connection,
    recording: Recording,
    text: str,
    glance: Reading | None,
    draft: str | None,
    missed: bool,
    now: dt.datetime,
) -> Entry | None:
    """Save a transcript as a new entry or add it to its own, with any follow-up, queued to be read.

    Return the entry, or None if the recording was discarded meanwhile. The recording goes, unless
    some of its speech was `missed`: then it is held for the user.
    """
    if not await recordings.get(db, recording.id):
        return None
    cut_off = await recordings.was_cut_off(db, recording.id)
    origin, gap = (Origin.IMPORTED, "\n\n") if recording.source else (Origin.SPOKEN, " ")
    entry = Entry(recording.entry, text, recording.moment, origin, recording.persona)
    saved, begun = SavedPart.of(text, 0), await entries.by_ids(db, [recording.entry])
    for old in begun:
        if recording.answers and not recording.saved:
            entry = with_answer(old, text)
            saved = SavedPart.of(text, len(entry.text) - len(text))
        else:
            whole, saved = with_transcript(old.text, text, gap, recording.saved)
            entry = carry_edits(old, replace(old, text=whole))
    if missed:
        await recordings.put_back(db, replace(recording, unheard=True, saved=saved))
    else:
        await recordings.remove(db, recording.id)
    if begun and begun[0].text == entry.text:
        return begun[0]
    earlier = await entries.recently_read(db)
    # A take that goes on an entry is asked about only if what came before it was light too.
    asks = (entry.text == text or entry.reading.light) and not (begun and recording.answers)
    question = follow_up(text, glance, entry.persona, earlier, draft) if glance and asks else None
    [entry] = await queue.enqueue(db, [replace(entry, follow_up=question, cut_off=cut_off)])
    if begun and begun[0].text not in entry.text:
        await erasure.forget_old_words(db, begun[0], now)
    if recording.source:
        await imports.file_under(db, entry.id, recording)
    return entry


async def edit(
    db: Connection,
    prefix: str,
    text: str | None,
    at: str | None,
    correction: Correction,
    now: dt.datetime,
) -> Entry:
    """Change an entry's text, time or verdicts, and return it. New text is queued to be read.

    A correction is recorded for learning. If words were taken out, `scrub` must follow.
    """
    old = await entries.find(db, prefix)
    moment = old.moment if at is None else moved_moment(old.moment, at, now)
    entry = carry_edits(old, replace(old, text=text or old.text, moment=moment))
    if entry.text != old.text:
        entry = replace(entry, spellings=spellings_after_edit(old, entry.text))
        entry = corrections.without_edited_out(old.text, entry)
    entry = corrections.correct(entry, correction)
    await seams.record_correction(db, old, entry, correction, now)
    if entry.text != old.text:
        question = old.follow_up and TextChange(old.text, entry.text).requoted(old.follow_up)
        await queue.enqueue(db, [replace(entry, follow_up=question, cut_off=False)])
        if old.text not in entry.text:
            await erasure.forget_old_words(db, old, now)
        return await entries.find(db, entry.id)
    return await _save_and_match(db, entry, now)


async def add_words(db: Connection, prefix: str, text: str) -> Entry:
    """Add words to an entry, queue it to be read again, and return it."""
    entry = with_answer(await entries.find(db, prefix), text)
    clean_text(entry.text)  # which refuses an entry that has grown too long
    return (await queue.enqueue(db, [replace(entry, cut_off=False)]))[0]


async def change_items(
    db: Connection, prefix: str, change: Callable[[Entry], Entry], now: dt.datetime
) -> Entry:
    """Apply `change` to an entry, save it, run the detector, and return the entry.

    If its label changes as a result, that is recorded for learning as a correction.
    """
    old = await entries.find(db, prefix)
    entry = change(old)
    if (label := entry.reading.label.value) is not old.reading.label.value:
        await seams.record_correction(db, old, entry, Correction(label), now)
    return await _save_and_match(db, entry, now)


async def confirm(db: Connection, prefix: str, now: dt.datetime) -> Entry:
    """Accept an entry's candidate verdicts as the user's own, and return it. Refused if unread."""
    return await _save_and_match(db, corrections.confirm(await read_entry(db, prefix)), now)


async def retry(db: Connection, prefix: str) -> Entry:
    """Queue a failed entry to be read again, and return it.

    One that still waits is returned as it is, and one that has been read is refused.
    """
    entry = await entries.find(db, prefix)
    if entry.status is Status.DONE:
        raise Refused("errors.not_failed")
    return (await queue.enqueue(db, [entry]))[0] if entry.status is Status.FAILED else entry


async def read_entry(db: Connection, prefix: str) -> Entry:
    """Return the entry whose id starts with `prefix`. Refused unless the lenses have read it."""
    entry = await entries.find(db, prefix)
    if entry.status is not Status.DONE:
        raise Refused("errors.not_read")
    return entry


async def compare(db: Connection, again: Entry) -> Reeval:
    """Return an entry's stored reading beside the one that the lens results in `again` would give.

    Nothing is written. Refused if the entry's text has changed since, or it waits to be read.
    """
    old = await _unedited(db, again.id, again.text)
    [new] = await readings.final_readings(db, [replace(old, lenses=again.lenses)])
    return Reeval(old.id, old.text, again.lenses, old.reading, new, old.moment.date)


async def accept(db: Connection, reeval: Reeval, now: dt.datetime) -> Entry:
    """Save a re-evaluation's lens results as the entry's own, and return the entry.

    The choice is recorded for learning. Refused if the entry's text has changed since, or it waits
    to be read.
    """
    entry = await _unedited(db, reeval.entry, reeval.text)
    await seams.record_reeval(db, reeval, True, now)
    return await _save_and_match(db, replace(entry, lenses=reeval.lenses), now)


async def reject(db: Connection, reeval: Reeval, now: dt.datetime) -> None:
    """Check that a re-evaluation is still current, and record for learning that it was turned down.

    Raises Refused if the entry's text has changed since, or it waits to be read. The entry stays as
    it is, and nothing is recorded if the two readings agree.
    """
    await _unedited(db, reeval.entry, reeval.text)
    await seams.record_reeval(db, reeval, False, now)


async def set_setting(db: Connection, key: str, value: str, now: dt.datetime) -> Settings:
    """Change one setting, and return them all.

    Changing the small hours also relabels the entries that move into or out of Goblin Hours.
    """
    old = await settings.load(db)
    new = change_setting(old, key, value)
    await settings.save(db, new)
    if new.small_hours != old.small_hours:
        movable = "WHERE label IS NULL OR label IN ('brain-dump', 'goblin-hours')"
        moved = [
            entry
            for entry in await entries.select(db, movable)
            if corrections.final_reading(entry, new.small_hours).label != entry.reading.label
        ]
        await readings.save(db, moved)
        await matching.match(db, now)
    return new


async def _unedited(db: Connection, entry_id: str, text: str) -> Entry:
    """Return a read entry, or raise Refused if its text is no longer `text`."""
    entry = await entries.find(db, entry_id)
    if entry.text != text or entry.status is not Status.DONE:
        raise Refused("errors.stale_reeval")
    return entry


async def _save_and_match(db: Connection, entry: Entry, now: dt.datetime) -> Entry:
    """Save an entry's reading, run the detector, and return the entry as it then stands."""
    await readings.save(db, [entry])
    await matching.match(db, now)
    return await entries.find(db, entry.id)
