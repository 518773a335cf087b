"""The call for the engine's own figures."""

from vestige.actors.parts import Parts
from vestige.api.counters import GetCounters
from vestige.api.events import Stage
from vestige.core.counters import Counters
from vestige.store import counters


async def get_counters(call: GetCounters, parts: Parts) -> list[Counters]:
    """Return each stage's run counts and timings, unsaved ones included."""
    await parts.meter.save(parts.store)
    return await parts.store.read(counters.of, Stage)
