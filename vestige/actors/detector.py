"""The detector: matches newly read entries against the patterns, counting them anew when due.

Its rules are in `core.patterns.matching`. `matching.match` loads what they need and saves what they
decide. It is in the store because an edit or an import runs it inside its own transaction.
"""

import datetime as dt
from collections.abc import Mapping

import trio
from aiosqlite import Connection
from msgspec.structs import replace

from vestige.api.events import EntryChanged, PatternsChanged, Stage
from vestige.core.entries import Entry
from vestige.core.patterns.pattern import Pattern
from vestige.operations.model_lines import TitleKey, write_titles
from vestige.runtime.context import EngineContext
from vestige.store import matching, patterns


async def detector(context: EngineContext) -> None:
    """Each time it is woken, link newly read entries to patterns and give them callouts."""
    while True:
        began = trio.current_time()
        if context.profile.writes:
            changed = await _match_with_model_titles(context)
        else:
            changed = await context.store.write(matching.match, context.host.now())
        if changed is not None:
            context.timer.note(Stage.DETECTING, began)
            for entry in changed:
                context.events.publish(EntryChanged(entry))
            context.events.publish(PatternsChanged())
        context.bells[Stage.SCREENING].ring()
        context.bells[Stage.INDEXING].ring()
        await context.bells[Stage.DETECTING].wait()


async def _match_with_model_titles(context: EngineContext) -> list[Entry] | None:
    """Match, and have the model write a title for each pattern that this brings to the list."""
    profile, now = context.profile, context.host.now()
    titles: dict[TitleKey, str] = {}
    _, new = await context.store.rehearse(_match_and_retitle, now, titles)
    titles = await write_titles(profile, [pattern for pattern in new if pattern.listed])
    changed, _ = await context.store.write(_match_and_retitle, now, titles)
    return changed


async def _match_and_retitle(
    db: Connection, now: dt.datetime, titles: Mapping[TitleKey, str]
) -> tuple[list[Entry] | None, list[Pattern]]:
    """Match, and apply `titles` to new patterns. Return the changed entries and those patterns."""
    known = await patterns.ids(db)
    if (changed := await matching.match(db, now)) is None:
        return None, []
    new = [p for p in await patterns.recount(db, now, discover=False) if p.id not in known]
    titled = [replace(p, title=title) for p in new if (title := titles.get((p.id, p.title)))]
    await patterns.save(db, titled)
    return changed, new
