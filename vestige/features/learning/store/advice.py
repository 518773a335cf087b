"""Giving entries the advice of the rules that were kept before they came."""

import logging
from collections.abc import Awaitable, Callable, Sequence

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.reading.corrections import final_reading
from vestige.features.learning.rules.advice import advise
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.store import ledger
from vestige.store import entries
from vestige.store.sql import IN_LIST, pack, rows

log = logging.getLogger(__name__)

# Saves entries whose advice has changed, with their readings worked out again.
Resave = Callable[[Connection, Sequence[Entry]], Awaitable[object]]


async def add_advice(db: Connection, batch: Sequence[Entry]) -> list[Entry]:
    """Return the entries, each with the advice that fits of the rules kept before it came.

    A quiet entry gets none. If that fails they all go without: they must still be read.
    """
    try:
        return await _with_advice(db, batch)
    except Exception as error:  # its message may quote an entry
        log.error("advice failed with %s", type(error).__name__)
        return [replace(entry, advice=()) for entry in batch]


async def _with_advice(db: Connection, batch: Sequence[Entry]) -> list[Entry]:
    """Return the entries with advice from rules kept before they came. A quiet one gets none."""
    if not any(entry.lenses or entry.advice for entry in batch):
        return list(batch)
    kept = [rule for rule in await ledger.load_rules(db) if rule.state is RuleState.KEPT]
    query = f"SELECT entry, ledger FROM arrivals WHERE entry {IN_LIST}"
    came = dict(await rows(db, query, pack([entry.id for entry in batch]))) if kept else {}
    given = []
    for entry in batch:
        offered = {rule.id: rule.lesson for rule in kept if rule.place <= came.get(entry.id, 0)}
        advice = advise(entry, offered if entry.lenses else {})
        quiet = advice and final_reading(entry, None).quiet
        given.append(replace(entry, advice=() if quiet else advice))
    return given


async def take_back_advice(db: Connection, resave: Resave) -> None:
    """Take off every entry the advice of rules that have been forgotten, reworded or erased."""
    kept = {
        rule.id: rule.lesson for rule in await ledger.load_rules(db) if rule.state is RuleState.KEPT
    }
    changed = []
    for entry in await entries.select(db, """WHERE instr(body, '"advice":[{')"""):
        advice = tuple(each for each in entry.advice if kept.get(each.rule) == each.lesson)
        if advice != entry.advice:
            changed.append(replace(entry, advice=advice))
    await resave(db, changed)
