"""The detector: matches newly read entries against the patterns, counting them anew when due.

Its rules are in `core.patterns.matching`. `matching.match` loads what they need and saves what they
decide. It is in the store because an edit or an import runs it inside its own transaction.
"""

import trio

from vestige.api.events import EntryChanged, PatternsChanged, Stage
from vestige.runtime.context import EngineContext
from vestige.store import matching


async def detector(context: EngineContext) -> None:
    """Each time it is woken, link newly read entries to patterns and give them callouts."""
    while True:
        began = trio.current_time()
        changed = await context.store.write(matching.match, context.host.now())
        if changed is not None:
            context.timer.note(Stage.DETECTING, began)
            for entry in changed:
                context.events.publish(EntryChanged(entry))
            context.events.publish(PatternsChanged())
        context.bells[Stage.SCREENING].ring()
        context.bells[Stage.INDEXING].ring()
        await context.bells[Stage.DETECTING].wait()
