"""The resolver: gathers a job's three lens results, and saves each entry's verdicts.

Its rules are `with_job`, which says whether an entry is read or failed, and `final_reading`,
which `readings.save` calls for the lenses' vote with the user's corrections on top.
"""

from collections.abc import Mapping

import trio
from aiosqlite import Connection

from vestige.api.events import EntryChanged, Stage
from vestige.core.entries import Entry
from vestige.core.reading.jobs import Job, LensOutcome, LensResults, with_job
from vestige.core.reading.readings import Lens
from vestige.runtime.context import EngineContext
from vestige.store import readings
from vestige.store.work import counters, queue

ByLens = Mapping[Lens, Mapping[str, LensOutcome]]  # and then by entry id


async def resolver(
    results: trio.MemoryReceiveChannel[LensResults],
    resolved: trio.MemorySendChannel[Job],
    context: EngineContext,
) -> None:
    """Wait for all three lenses to report on a job, save its readings, and wake the detector."""
    while True:
        reports = [await results.receive() for _ in Lens]
        job = reports[0].job
        by_lens = {report.lens: report.results for report in reports}
        for entry in await context.store.write(_resolve, context.owner, job, by_lens):
            context.events.publish(EntryChanged(entry))
        context.bells[Stage.DETECTING].ring()
        await resolved.send(job)


async def _resolve(db: Connection, owner: str, job: Job, by_lens: ByLens) -> list[Entry]:
    """Save a job's readings, release all of `owner`'s claims, and return the saved entries.

    An entry that was edited meanwhile, or is no longer claimed by `owner`, is left as it is.
    """
    read = [
        with_job(entry, job, {lens: by_lens[lens][entry.id] for lens in Lens})
        for entry in await queue.claimed(db, owner)
        if job.texts.get(entry.id) == entry.text
    ]
    retries = sum(each.attempts - 1 for lens in by_lens.values() for each in lens.values())
    await counters.note_depth(db, Stage.READING, retries)
    await queue.release(db, owner, False)
    saved = await readings.save(db, read)
    await counters.note_depth(db, Stage.DETECTING)
    return saved
