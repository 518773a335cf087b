"""The call for the engine's own figures."""

from msgspec.structs import replace

from vestige.actors.meter import CAPTURING
from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.counters import GetCounters
from vestige.api.events import Stage
from vestige.core.counters import Counters
from vestige.store import counters, queue


@answer.register
async def _counters(call: GetCounters, parts: Parts) -> list[Counters]:
    await parts.meter.save(parts.store)
    kept = await parts.store.read(counters.every)
    census = await parts.store.read(queue.census)
    waiting = {
        CAPTURING: 0,
        Stage.TRANSCRIBING: sum(recording.pending for recording in census.recordings),
        Stage.READING: census.waiting,
        Stage.INDEXING: census.unindexed,
    }
    found = []
    for stage in (CAPTURING, *Stage):
        if stage in kept or stage in waiting:
            each, now = kept.get(stage) or Counters(str(stage)), waiting.get(stage, 0)
            found.append(replace(each, waiting=now, deepest=max(each.deepest, now)))
    return found
