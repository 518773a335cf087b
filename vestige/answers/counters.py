"""The call for the engine's own figures."""

from vestige.actors.meter import CAPTURING
from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.counters import GetCounters
from vestige.api.events import Stage
from vestige.core.counters import Counters
from vestige.store import counters


@answer.register
async def _counters(call: GetCounters, parts: Parts) -> list[Counters]:
    await parts.meter.save(parts.store)
    return await parts.store.read(counters.of, (CAPTURING, *Stage))
