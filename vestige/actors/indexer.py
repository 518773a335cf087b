"""The indexer: makes the vectors for search by meaning, when no recent entry waits to be read."""

from math import inf

import trio

from vestige.api.events import Indexed, Stage
from vestige.runtime.context import EngineContext
from vestige.store import indexes
from vestige.store.work import backlog, counters, queue

BATCH_ENTRIES = 128
BATCH_CHARACTERS = 16_000


async def indexer(context: EngineContext) -> None:
    """Make search vectors a batch at a time, and sleep while their entries wait to be read.

    An import's recent entries get theirs as soon as they are read, and the rest at its end.
    """
    store = context.store
    while True:
        captured = await store.read(queue.has_work, False)
        since = inf if captured else await store.read(backlog.read_from, context.host.now())
        if since == inf or not await index_some(context, since):
            await context.bells[Stage.INDEXING].wait()


async def index_some(context: EngineContext, since: float) -> bool:
    """Make search vectors for the latest batch that lacks them. Return False if none did.

    Imported entries from before the instant `since` are left for later.
    """
    texts = await context.store.read(indexes.unindexed, BATCH_ENTRIES, BATCH_CHARACTERS, since)
    if texts:
        began = trio.current_time()
        waiting = await context.store.read(counters.waiting, Stage.INDEXING)
        vectors = await context.profile.embed(list(texts.values()))
        await context.store.write(indexes.add_vectors, texts, vectors)
        context.timer.note(Stage.INDEXING, began, waiting)
        context.events.publish(Indexed())
    return bool(texts)
