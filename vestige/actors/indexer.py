"""The indexer: makes the vectors for search by meaning, when no entry waits to be read."""

import trio

from vestige.api.events import Indexed, Stage
from vestige.runtime.context import EngineContext
from vestige.store import indexes
from vestige.store.work import counters, queue

BATCH_ENTRIES = 128
BATCH_CHARACTERS = 16_000


async def indexer(context: EngineContext) -> None:
    """Make search vectors a batch at a time, and sleep while entries wait to be read."""
    while True:
        if await context.store.read(queue.has_work, True) or not await index_some(context):
            await context.bells[Stage.INDEXING].wait()


async def index_some(context: EngineContext) -> bool:
    """Make search vectors for the latest batch that lacks them. Return False if none did."""
    texts = await context.store.read(indexes.unindexed, BATCH_ENTRIES, BATCH_CHARACTERS)
    if texts:
        began = trio.current_time()
        waiting = await context.store.read(counters.waiting, Stage.INDEXING)
        vectors = await context.profile.embed(list(texts.values()))
        await context.store.write(indexes.add_vectors, texts, vectors)
        context.timer.note(Stage.INDEXING, began, waiting)
        context.events.publish(Indexed())
    return bool(texts)
