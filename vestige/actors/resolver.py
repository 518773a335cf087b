"""The resolver: gathers a job's three results, and commits the verdicts and observations."""

import trio

from vestige.actors import writer
from vestige.actors.parts import Parts
from vestige.api.events import EntryChanged, Stage
from vestige.core.jobs import Job, LensResults
from vestige.core.reading import Lens


async def resolver(
    results: trio.MemoryReceiveChannel[LensResults],
    resolved: trio.MemorySendChannel[Job],
    parts: Parts,
) -> None:
    while True:
        reports = [await results.receive() for _ in Lens]
        job = reports[0].job
        by_lens = {report.lens: report.results for report in reports}
        for entry in await writer.commit(parts, job, by_lens):
            parts.events.publish(EntryChanged(entry))
        parts.bells[Stage.DETECTING].ring()
        await resolved.send(job)
