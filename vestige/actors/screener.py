"""The screener: reads the care of entries that skipped the lenses, when no entry waits for them."""

from vestige.actors.lens_worker import read_with_every_lens
from vestige.actors.parts import Parts
from vestige.api.events import EntryChanged, Screened, Stage
from vestige.store import queue, screening


async def screener(parts: Parts) -> None:
    """Screen a job at a time, newest first, and have the patterns counted once none is left."""
    store = parts.store
    while True:
        worked = False
        while not await store.read(queue.has_work, True) and (
            job := await store.read(screening.next_job)
        ):
            with parts.meter.timing(Stage.SCREENING):
                read = await read_with_every_lens(parts.profiles.compact, list(job.texts.values()))
                results = dict(zip(job.texts, read, strict=True))
                for entry in await store.write(screening.commit, job, results):
                    parts.events.publish(EntryChanged(entry))
            parts.events.publish(Screened())
            worked = True
        if worked:
            parts.bells[Stage.DETECTING].ring()
        await parts.bells[Stage.SCREENING].wait()
