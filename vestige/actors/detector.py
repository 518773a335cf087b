"""The detector: matches newly read entries against the patterns, counting them anew when due."""

import trio

from vestige.actors.parts import Parts
from vestige.api.events import EntryChanged, PatternsChanged, Stage
from vestige.store import matching


async def detector(parts: Parts) -> None:
    while True:
        began = trio.current_time()
        changed = await parts.store.write(matching.match, parts.host.now())
        if changed is not None:
            parts.meter.note(Stage.DETECTING, began)
            for entry in changed:
                parts.events.publish(EntryChanged(entry))
            parts.events.publish(PatternsChanged())
        parts.bells[Stage.INDEXING].ring()
        await parts.bells[Stage.DETECTING].wait()
