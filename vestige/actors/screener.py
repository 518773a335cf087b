"""The screener: reads the care of entries that skipped the lenses, when no entry waits for them."""

from vestige.actors.lens_worker import read_with_every_lens
from vestige.api.events import EntryChanged, Screened, Stage
from vestige.runtime.context import EngineContext
from vestige.store.work import queue, screening


async def screener(context: EngineContext) -> None:
    """Read and save the care of entries that lack it, newest first, while none waits to be read.

    The detector is woken once the recent entries are done, and again once none is left.
    """
    store = context.store
    while True:
        worked, recent = False, True
        while not await store.read(queue.has_work, True) and (
            job := await store.read(screening.next_job)
        ):
            with context.timer.timing(Stage.SCREENING):
                read = await read_with_every_lens(
                    context.profiles.compact, list(job.texts.values())
                )
                results = dict(zip(job.texts, read, strict=True))
                for entry in await store.write(screening.commit, job, results):
                    context.events.publish(EntryChanged(entry))
            context.events.publish(Screened())
            worked = True
            if recent and not await store.read(screening.has_recent, context.host.now()):
                recent = False
                context.bells[Stage.DETECTING].ring()
        if worked:
            context.bells[Stage.DETECTING].ring()
        await context.bells[Stage.SCREENING].wait()
