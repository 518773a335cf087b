"""The indexer: makes the vectors for search by meaning, when no entry waits to be read."""

import trio

from vestige.actors.parts import Parts
from vestige.api.events import Indexed, Stage
from vestige.store import counters, indexes, queue

BATCH_ENTRIES = 128
BATCH_CHARACTERS = 16_000


async def indexer(parts: Parts) -> None:
    """Make search vectors a batch at a time, and sleep while entries wait to be read."""
    while True:
        if await parts.store.read(queue.has_work, True) or not await index_some(parts):
            await parts.bells[Stage.INDEXING].wait()


async def index_some(parts: Parts) -> bool:
    """Make search vectors for the latest batch that lacks them. Return False if none did."""
    texts = await parts.store.read(indexes.unindexed, BATCH_ENTRIES, BATCH_CHARACTERS)
    if texts:
        began = trio.current_time()
        waiting = await parts.store.read(counters.waiting, Stage.INDEXING)
        vectors = await parts.profile.embed(list(texts.values()))
        await parts.store.write(indexes.add_vectors, texts, vectors)
        parts.meter.note(Stage.INDEXING, began, waiting)
        parts.events.publish(Indexed())
    return bool(texts)
