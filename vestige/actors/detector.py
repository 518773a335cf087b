"""The detector: matches newly read entries against the patterns, counting them anew when due."""

import trio

from vestige.actors import writer
from vestige.actors.parts import Parts
from vestige.api.events import EntryChanged, PatternsChanged, Stage


async def detector(parts: Parts) -> None:
    while True:
        began = trio.current_time()
        changed = await writer.match(parts)
        if changed is not None:
            parts.meter.note(Stage.DETECTING, began)
            for entry in changed:
                parts.events.publish(EntryChanged(entry))
            parts.events.publish(PatternsChanged())
        parts.bells[Stage.SCREENING].ring()
        parts.bells[Stage.INDEXING].ring()
        await parts.bells[Stage.DETECTING].wait()
