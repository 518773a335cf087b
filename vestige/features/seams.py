"""Every point at which the diary's own work reaches a feature.

Each function runs inside the caller's transaction. None imports the module that calls it, so those
that must save entries again are handed the diary's way of doing so, as `resave`.
"""

import datetime as dt
from collections.abc import Collection, Sequence

from aiosqlite import Connection

from vestige.core.corrections import Correction, Reeval
from vestige.core.entries import Entry
from vestige.core.learning.ledger import Line
from vestige.core.patterns.window import Trace
from vestige.store import activity
from vestige.store.learning import advice, belongings, ledger, observations
from vestige.store.learning.advice import Resave

# Advising a reading, and learning from what the user does to one.


async def advise_entries(db: Connection, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, each with the advice of the user's kept rules that fit it."""
    return await advice.give(db, entries)


async def record_correction(
    db: Connection, old: Entry, new: Entry, correction: Correction, now: dt.datetime
) -> None:
    """Record the user's correction of an entry, for rules to be proposed from."""
    await observations.corrected(db, old, new, correction, now)


async def record_reeval(db: Connection, reeval: Reeval, accepted: bool, now: dt.datetime) -> None:
    """Record that the user accepted or rejected a second reading of an entry."""
    await observations.reevaluated(db, reeval, accepted, now)


# Giving an entry its context.


async def add_context(
    db: Connection, traces: list[Trace], *, even_if_off: bool = False
) -> list[Trace]:
    """Return the traces, each tagged with the computer activity that came before its entry."""
    state = await (activity.consented if even_if_off else activity.allowed)(db)
    return await activity.tag_traces(db, state, traces) if state else traces


async def mode_names(db: Connection) -> dict[str, str]:
    """Return the names of the user's activity modes by id, for the titles of patterns."""
    state = await activity.allowed(db)
    return state.modes.names_by_id() if state else {}


async def in_deep_focus(db: Connection, now: dt.datetime) -> bool:
    """Return whether the user's computer activity shows deep focus, so that callouts must wait."""
    return await activity.in_deep_focus(db, now)


# Forgetting entries.


async def forget_entries(
    db: Connection, ids: Collection[str], now: dt.datetime, resave: Resave
) -> tuple[Line, ...]:
    """Erase what was learned only from entries that are about to go, and return it for an undo.

    With no ids, erase what no entry supports any longer, as after an edit.
    """
    return await belongings.forget(db, ids, now, resave)


async def undo_forget_entries(db: Connection, erased: Sequence[Line], resave: Resave) -> None:
    """Put back what `forget_entries` erased, once the entries themselves are back."""
    await belongings.bring_back(db, erased, resave)


# Exporting and restoring.


async def export_ledger(db: Connection) -> list[Line]:
    """Return the whole ledger of corrections and rules, oldest first."""
    return list((await ledger.lines(db)).values())


async def export_activity(db: Connection) -> bytes | None:
    """Return the content of an export's activity file, or None if there is no consent."""
    return await activity.carried(db)


async def restore_ledger(
    db: Connection, lines: Sequence[Line], now: dt.datetime, resave: Resave
) -> list[str]:
    """Merge an export's ledger into this one, and return the ids that an undo must erase."""
    return await belongings.adopt(db, lines, now, resave)


async def undo_restore_ledger(
    db: Connection, ids: Sequence[str], now: dt.datetime, resave: Resave
) -> None:
    """Erase the words that `restore_ledger` brought in."""
    await belongings.erase(db, ids, now, resave)
