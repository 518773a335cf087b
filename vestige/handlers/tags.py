"""Calls that list the diary's tags, and rename, merge or define them."""

import datetime as dt

import trio
from aiosqlite import Connection

from vestige.api.events import PatternsChanged
from vestige.api.tags import (
    CountMentions,
    DefineTag,
    ListTags,
    MergeTags,
    TagChange,
    TagList,
    UndoTagChange,
)
from vestige.core.entries import new_id
from vestige.core.tags.rules import TagRule, checked_rule
from vestige.core.tags.suggestions import likely_merges
from vestige.runtime.context import EngineContext
from vestige.store import patterns, tags


async def list_tags(call: ListTags, context: EngineContext) -> TagList:
    """Return the tags with their counts, the likely merges, and the user's rules."""
    found = await context.store.read(tags.counts)
    likely = await trio.to_thread.run_sync(likely_merges, found)
    return TagList(found, likely, await context.store.read(tags.load_rules))


async def merge_tags(call: MergeTags, context: EngineContext) -> TagChange:
    """Add a rule that puts one tag in place of others, on every entry, old and new."""
    return await _change(TagRule(new_id(), call.into, tags=call.tags), context)


async def define_tag(call: DefineTag, context: EngineContext) -> TagChange:
    """Add a rule that gives a tag to every entry, old and new, with any of the call's words."""
    return await _change(TagRule(new_id(), call.name, words=call.words), context)


async def count_mentions(call: CountMentions, context: EngineContext) -> int:
    """Count the entries that have any of these words."""
    rule = checked_rule(TagRule("", "unnamed", words=call.words))
    return len(await context.store.read(tags.mentioning, rule.words))


async def undo_tag_change(call: UndoTagChange, context: EngineContext) -> TagRule:
    """Take back the tag rule that the call names, or else the latest, and return it."""
    undone = await context.store.write(_undo, call.rule, context.host.now())
    context.events.publish(PatternsChanged())
    return undone


async def _change(typed: TagRule, context: EngineContext) -> TagChange:
    """Check a new rule, apply it, and announce that patterns may have changed."""
    change = await context.store.write(_add, checked_rule(typed), context.host.now())
    context.events.publish(PatternsChanged())
    return change


async def _add(db: Connection, rule: TagRule, now: dt.datetime) -> TagChange:
    """Store a tag rule and recount the patterns. Return the rule with its tag's count."""
    await tags.add_rule(db, rule)
    await patterns.recount_retagged(db, rule.keys, now)
    return TagChange(rule, await tags.count_of(db, rule.name))


async def _undo(db: Connection, prefix: str | None, now: dt.datetime) -> TagRule:
    """Undo a tag rule and recount the patterns. Return the rule that was undone."""
    undone = await tags.undo_rule(db, prefix)
    await patterns.recount_retagged(db, undone.keys, now)
    return undone
