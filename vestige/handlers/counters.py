"""The call for the engine's own figures."""

from vestige.api.counters import GetCounters
from vestige.api.events import Stage
from vestige.core.counters import Counters
from vestige.runtime.context import EngineContext
from vestige.store.work import counters


async def get_counters(call: GetCounters, context: EngineContext) -> list[Counters]:
    """Return each stage's run counts and timings, unsaved ones included."""
    await context.timer.save(context.store)
    return await context.store.read(counters.for_stages, Stage)
