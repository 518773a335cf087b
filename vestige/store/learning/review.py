"""The user's decisions about rules, and what they do to entries."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.learning import review
from vestige.core.learning.advice import advise
from vestige.core.learning.ledger import Kind
from vestige.core.learning.review import Rewording
from vestige.core.learning.rules import Rule, State
from vestige.store import entries, matching, readings
from vestige.store.learning import ledger
from vestige.store.learning.advice import take_back_advice
from vestige.store.learning.proposals import mentioning


async def find(db: Connection, prefix: str) -> Rule:
    """Return the one rule whose id starts with `prefix`, or refuse."""
    rules = {rule.id: rule for rule in await ledger.rules(db)}
    ids = [id_ for id_ in rules if prefix.strip() and id_.startswith(prefix.strip().lower())]
    if len(ids) != 1:
        raise Refused("errors.ambiguous_id" if ids else "learning.refused.unknown", id=prefix)
    return rules[ids[0]]


async def decide(
    db: Connection, prefix: str, decision: Kind, rewording: Rewording, now: dt.datetime
) -> Rule:
    """Record a decision on a rule, take back advice that no longer holds, and return the rule."""
    rule = await find(db, prefix)
    lesson = review.reworded(rule.lesson, rewording) if decision is Kind.EDIT else None
    if lesson == rule.lesson:
        decision, lesson = Kind.KEEP, None
    if (rule.state, decision) == (State.KEPT, Kind.KEEP):
        return rule
    review.check(rule, decision, lesson or rule.lesson, await ledger.rules(db))
    await ledger.note(db, decision, now, lesson, [rule.id])
    if rule.state is State.KEPT:
        await take_back_advice(db, readings.keep)
        await matching.match(db, now)
    return await find(db, rule.id)


async def apply(db: Connection, prefix: str, now: dt.datetime) -> list[Entry]:
    """Give a kept rule's advice to the entries from before it, and return those that took it."""
    rule = await find(db, prefix)
    if rule.state is not State.KEPT:
        raise Refused(f"learning.refused.{rule.state}", id=rule.id[:8])
    moved = [
        replace(entry, advice=advice)
        for entry in await mentioning(db, rule.lesson)
        if entry.lenses and not entry.reading.quiet
        if set(advice := advise(entry, {rule.id: rule.lesson})) != set(entry.advice)
    ]
    await ledger.note(db, Kind.APPLY, now, about=[rule.id])
    await readings.keep(db, moved)
    await matching.match(db, now)
    return await entries.by_ids(db, [entry.id for entry in moved])
