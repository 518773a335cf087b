"""Calls that list, chart and roast patterns, and move them through their lifecycle."""

import datetime as dt
from collections.abc import Iterable, Sequence

import trio
from msgspec.structs import replace

from vestige.actors.parts import Parts
from vestige.actors.writer import sharpen
from vestige.api.events import PatternsChanged
from vestige.api.patterns import (
    GetDrift,
    GetPattern,
    GetRoast,
    GetWeekMap,
    ListPatterns,
    MovePattern,
    Sourced,
    Survey,
    SurveyPatterns,
    Undo,
)
from vestige.core.care import may_be_listed
from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.core.moments import parse_moment
from vestige.core.patterns.charts import Drift, WeekMap, drifts, week_map
from vestige.core.patterns.lifecycle import State
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.quotes import quote
from vestige.core.patterns.window import RECENT_DAYS, window_start
from vestige.core.roast.lines import Roast, roast
from vestige.core.roast.month import Month
from vestige.store import entries, patterns, settings

QUOTES_LISTED = 3


async def list_patterns(call: ListPatterns, parts: Parts) -> list[Sourced]:
    """Return the listed patterns, best first, each with its latest quotes."""
    return (await survey_patterns(SurveyPatterns(call.everything, call.as_of), parts)).patterns


async def survey_patterns(call: SurveyPatterns, parts: Parts) -> Survey:
    """Return the listed patterns, with a summary of those that were left off."""
    day = _day(call.as_of, parts)
    ranked = await _ranked(call.as_of, parts)
    folded: dict[str, list[str]] = {}
    for pattern in ranked:
        if pattern.folded_under and pattern.life.state is State.ACTIVE:
            folded.setdefault(pattern.folded_under, []).append(pattern.title)
    wanted = [pattern for pattern in ranked if call.everything or pattern.listed]
    return Survey(
        patterns=await _with_quotes(parts, wanted, in_list=True),
        day=day,
        crowded_out=sum(pattern.crowded_out for pattern in ranked),
        folded=folded,
        offer=await parts.store.read(patterns.offer, day),
    )


async def get_pattern(call: GetPattern, parts: Parts) -> Sourced:
    """Return one pattern, with a quote from each of its entries."""
    if call.as_of is None:
        pattern = await parts.store.write(patterns.find, call.pattern, parts.host.now())
    else:
        pattern = _find_by_prefix(await _ranked(call.as_of, parts), call.pattern.strip())
    return (await _with_quotes(parts, [pattern], in_list=False))[0]


async def move_pattern(call: MovePattern, parts: Parts) -> Pattern:
    """Skip, drop or restart a pattern, and return it."""
    moved = await parts.store.write(patterns.make_move, call.pattern, call.move, parts.host.now())
    parts.events.publish(PatternsChanged())
    return moved


async def undo_move(call: Undo, parts: Parts) -> Pattern:
    """Take back the latest move on a pattern, and return that pattern."""
    restored = await parts.store.write(patterns.undo, parts.host.now())
    parts.events.publish(PatternsChanged())
    return restored


async def get_week_map(call: GetWeekMap, parts: Parts) -> WeekMap:
    """Return the window's entries counted by weekday, hour and label."""
    day = _day(call.as_of, parts)
    since = window_start(day)
    return week_map(await parts.store.read(patterns.traces, since, day), since, day)


async def get_drift(call: GetDrift, parts: Parts) -> list[Drift]:
    """Return each active family of words, with the sentence of each use."""
    day = _day(call.as_of, parts)
    active = [p for p in await _ranked(call.as_of, parts) if p.life.state is State.ACTIVE]
    found = drifts(active, await parts.store.read(patterns.traces, window_start(day), day))
    quoted = await _by_id(parts, (use.entry for drift in found for use in drift.uses))
    return [
        replace(
            drift,
            uses=tuple(
                replace(use, quote=quote(drift.pattern.signature, quoted[use.entry]).text)
                for use in drift.uses
                if use.entry in quoted
            ),
        )
        for drift in found
    ]


async def get_roast(call: GetRoast, parts: Parts) -> Roast:
    """Return a Roast of the recent entries and patterns."""
    day = _day(call.as_of, parts)
    ranked, chosen = await _ranked(call.as_of, parts), await parts.store.read(settings.load)
    since = window_start(day, RECENT_DAYS)
    recent = await parts.store.read(entries.select, patterns.IN_WINDOW, f"{since}", f"{day}")
    turn = day.toordinal() + len(recent) if call.turn is None else call.turn
    framed = await trio.to_thread.run_sync(
        lambda: roast(
            Month(recent, ranked, day, chosen.small_hours, turn), call.persona or chosen.persona
        )
    )
    return await sharpen(parts.profile, framed)


def _day(as_of: str | None, parts: Parts) -> dt.date:
    """Return the last day whose entries a call sees: `as_of`, or else today."""
    return parts.host.now().date() if as_of is None else parse_moment(as_of, parts.host.zone).date


async def _ranked(as_of: str | None, parts: Parts) -> list[Pattern]:
    """Return every pattern, ranked: recounted now, or as it stood on `as_of`."""
    if as_of is None:
        return await parts.store.write(patterns.recount, parts.host.now())
    return await parts.store.read(patterns.look_back, _day(as_of, parts))


def _find_by_prefix(ranked: Sequence[Pattern], prefix: str) -> Pattern:
    """Return the one pattern whose id starts with `prefix`, or raise Refused."""
    found = [pattern for pattern in ranked if prefix and pattern.id.startswith(prefix)]
    if len(found) != 1:
        raise Refused("errors.ambiguous_id" if found else "errors.unknown_id.patterns", id=prefix)
    return found[0]


async def _by_id(parts: Parts, ids: Iterable[str]) -> dict[str, Entry]:
    """Load these entries, keyed by id."""
    return {entry.id: entry for entry in await parts.store.read(entries.by_ids, list(set(ids)))}


async def _with_quotes(parts: Parts, wanted: Sequence[Pattern], *, in_list: bool) -> list[Sourced]:
    """Pair each pattern with quotes from its latest entries, at most `each` of them."""
    each = QUOTES_LISTED if in_list else None
    latest = {pattern.id: pattern.entries[::-1][:each] for pattern in wanted}
    quoted = await _by_id(parts, (entry_id for ids in latest.values() for entry_id in ids))
    if in_list:
        quoted = {id_: entry for id_, entry in quoted.items() if may_be_listed(entry)}
    return [
        Sourced(p, [quote(p.signature, quoted[id_]) for id_ in latest[p.id] if id_ in quoted])
        for p in wanted
    ]
