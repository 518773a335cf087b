"""Calls that list patterns with their sources, and move them through their lifecycle."""

from collections.abc import Sequence

from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.events import PatternsChanged
from vestige.api.patterns import GetPattern, ListPatterns, MovePattern, Sourced, Undo
from vestige.core.patterns.detection import Pattern
from vestige.core.patterns.quotes import quote
from vestige.store import entries, patterns

QUOTES_LISTED = 3


@answer.register
async def _list(call: ListPatterns, parts: Parts) -> list[Sourced]:
    ranked = await parts.store.write(patterns.recount, parts.host.now())
    wanted = [pattern for pattern in ranked if call.everything or pattern.listed]
    return await _sourced(parts, wanted, QUOTES_LISTED)


@answer.register
async def _get(call: GetPattern, parts: Parts) -> Sourced:
    pattern = await parts.store.write(patterns.find, call.pattern, parts.host.now())
    return (await _sourced(parts, [pattern], len(pattern.entries)))[0]


@answer.register
async def _move(call: MovePattern, parts: Parts) -> Pattern:
    moved = await parts.store.write(patterns.make_move, call.pattern, call.move, parts.host.now())
    parts.events.publish(PatternsChanged())
    return moved


@answer.register
async def _undo(call: Undo, parts: Parts) -> Pattern:
    restored = await parts.store.write(patterns.undo, parts.host.now())
    parts.events.publish(PatternsChanged())
    return restored


async def _sourced(parts: Parts, wanted: Sequence[Pattern], each: int) -> list[Sourced]:
    latest = {pattern.id: pattern.entries[::-1][:each] for pattern in wanted}
    ids = list({entry_id for ids in latest.values() for entry_id in ids})
    quoted = {entry.id: entry for entry in await parts.store.read(entries.by_ids, ids)}
    return [
        Sourced(p, [quote(p.signature, quoted[id_]) for id_ in latest[p.id] if id_ in quoted])
        for p in wanted
    ]
