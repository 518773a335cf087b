"""Every point at which the diary's own work reaches a feature.

Each function runs inside the caller's transaction. None imports the module that calls it, so those
that must save entries again are handed the diary's way of doing so, as `resave`.
"""

import datetime as dt
from collections.abc import Collection, Sequence

from aiosqlite import Connection

from vestige.core.entries import Entry
from vestige.core.ledger import LedgerLine
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.corrections import Correction, Reeval
from vestige.features.activity.store import queries
from vestige.features.learning.store import advice, erasing_and_merging, feedback, ledger
from vestige.features.learning.store.advice import Resave

# Advising a reading, and learning from what the user does to one.


async def advise_entries(db: Connection, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, each with the advice that fits of the rules kept before it came.

    A quiet entry gets none, and nor does any if advising fails.
    """
    return await advice.add_advice(db, entries)


async def record_correction(
    db: Connection, old: Entry, new: Entry, correction: Correction, now: dt.datetime
) -> None:
    """Record the user's correction of an entry, for rules to be proposed from."""
    await feedback.record_correction(db, old, new, correction, now)


async def record_reeval(db: Connection, reeval: Reeval, accepted: bool, now: dt.datetime) -> None:
    """Record that the user accepted or rejected a second reading of an entry, if it differed."""
    await feedback.record_reeval(db, reeval, accepted, now)


# Giving an entry its context.


async def add_context(
    db: Connection, traces: list[EntrySummary], *, even_if_off: bool = False
) -> list[EntrySummary]:
    """Return the entries, each that has a time of day tagged with the computer activity before it.

    They are unchanged without consent or, unless `even_if_off`, while the setting is off.
    """
    state = await (queries.load_if_consented if even_if_off else queries.load_if_on)(db)
    return await queries.tag_traces(db, state, traces) if state else traces


async def mode_names(db: Connection) -> dict[str, str]:
    """Return the learned or renamed modes' names by id, for patterns' titles. Empty while off."""
    state = await queries.load_if_on(db)
    return state.modes.names_by_id() if state else {}


async def in_deep_focus(db: Connection, now: dt.datetime) -> bool:
    """Return whether the user's computer activity shows deep focus, so that callouts must wait."""
    return await queries.in_deep_focus(db, now)


# Forgetting entries.


async def forget_entries(
    db: Connection, ids: Collection[str], now: dt.datetime, resave: Resave
) -> tuple[LedgerLine, ...]:
    """Erase what was learned only from entries that are about to go, and return it for an undo.

    With no ids, erase what no entry supports any longer, as after an edit.
    """
    return await erasing_and_merging.forget_entries(db, ids, now, resave)


async def forget_edited_tags(db: Connection, old: Entry, text: str, now: dt.datetime) -> None:
    """Erase the corrections of an entry that name a tag which was edited out of its text."""
    await erasing_and_merging.forget_edited_tags(db, old, text, now)


async def undo_forget_entries(db: Connection, erased: Sequence[LedgerLine], resave: Resave) -> None:
    """Put back what `forget_entries` erased, once the entries themselves are back."""
    await erasing_and_merging.restore_erased(db, erased, resave)


# Exporting and restoring.


async def export_ledger(db: Connection) -> list[LedgerLine]:
    """Return every readable line of the ledger of corrections and rules, oldest first."""
    return list((await ledger.load_lines(db)).values())


async def export_activity(db: Connection) -> bytes | None:
    """Return the content of an export's activity file, or None if there is no consent."""
    return await queries.export_json(db)


async def restore_ledger(
    db: Connection, lines: Sequence[LedgerLine], now: dt.datetime, resave: Resave
) -> list[str]:
    """Merge an export's ledger into this one, and return the ids that an undo must erase."""
    return await erasing_and_merging.merge_ledger(db, lines, now, resave)


async def undo_restore_ledger(
    db: Connection, ids: Sequence[str], now: dt.datetime, resave: Resave
) -> None:
    """Erase the words that `restore_ledger` brought in."""
    await erasing_and_merging.erase_words(db, ids, now, resave)
