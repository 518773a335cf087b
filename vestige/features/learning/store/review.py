"""The user's decisions about rules, and what they do to entries."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.ledger import RecordKind
from vestige.features.learning.rules import review
from vestige.features.learning.rules.advice import advise
from vestige.features.learning.rules.lifecycle import LearnedRule, RuleState
from vestige.features.learning.rules.review import Rewording
from vestige.features.learning.store import ledger
from vestige.features.learning.store.advice import take_back_advice
from vestige.features.learning.store.proposals import entries_mentioning
from vestige.store import entries, matching, readings


async def find_rule(db: Connection, prefix: str) -> LearnedRule:
    """Return the one rule whose id starts with `prefix`, or refuse."""
    rules = {rule.id: rule for rule in await ledger.load_rules(db)}
    ids = [id_ for id_ in rules if prefix.strip() and id_.startswith(prefix.strip().lower())]
    if len(ids) != 1:
        raise Refused("errors.ambiguous_id" if ids else "learning.refused.unknown", id=prefix)
    return rules[ids[0]]


async def decide(
    db: Connection, prefix: str, decision: RecordKind, rewording: Rewording, now: dt.datetime
) -> LearnedRule:
    """Record a decision on a rule, take back advice that no longer holds, and return the rule.

    An edit that changes nothing is a keep, and keeping a kept rule records nothing. It refuses what
    the rule's state doesn't allow, and a wording too like a forgotten rule.
    """
    rule = await find_rule(db, prefix)
    lesson = review.reworded(rule.lesson, rewording) if decision is RecordKind.EDIT else None
    if lesson == rule.lesson:
        decision, lesson = RecordKind.KEEP, None
    if (rule.state, decision) == (RuleState.KEPT, RecordKind.KEEP):
        return rule
    review.check_decision(rule, decision, lesson or rule.lesson, await ledger.load_rules(db))
    await ledger.add_record(db, decision, now, lesson, [rule.id])
    if rule.state is RuleState.KEPT:
        await take_back_advice(db, readings.save)
        await matching.match(db, now)
    return await find_rule(db, rule.id)


async def apply_rule(db: Connection, prefix: str, now: dt.datetime) -> list[Entry]:
    """Give a kept rule's advice to every entry that it fits, and return those that changed.

    Quiet and unread entries are skipped. It records this in the ledger, and updates the readings
    and the patterns. A rule that isn't kept is refused.
    """
    rule = await find_rule(db, prefix)
    if rule.state is not RuleState.KEPT:
        raise Refused(f"learning.refused.{rule.state}", id=rule.id[:8])
    moved = [
        replace(entry, advice=advice)
        for entry in await entries_mentioning(db, rule.lesson)
        if entry.lenses and not entry.reading.quiet
        if set(advice := advise(entry, {rule.id: rule.lesson})) != set(entry.advice)
    ]
    await ledger.add_record(db, RecordKind.APPLY, now, about=[rule.id])
    await readings.save(db, moved)
    await matching.match(db, now)
    return await entries.by_ids(db, [entry.id for entry in moved])
