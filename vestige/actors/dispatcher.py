"""The dispatcher: claims waiting entries from the store, and hands each job to all three lenses."""

from collections.abc import Sequence

import trio
from msgspec.structs import replace

from vestige.actors.lens_worker import read_with_every_lens
from vestige.api.events import Stage
from vestige.core.errors import ModelTrouble
from vestige.core.reading.care import vote_on_care
from vestige.core.reading.jobs import Job, successful_readings
from vestige.core.reading.readings import Care, KnownPattern
from vestige.models.profile import Profile
from vestige.runtime.context import EngineContext
from vestige.store import patterns
from vestige.store.work import queue


async def dispatcher(
    lenses: Sequence[trio.MemorySendChannel[Job]],
    resolved: trio.MemoryReceiveChannel[Job],
    context: EngineContext,
    with_backlog: bool,
) -> None:
    """Claim a job of waiting entries, send it to each lens, and wait until it is resolved.

    One job is out at a time. The rest wait in the store, where a capture can overtake them.
    """
    while True:
        while not await context.store.read(queue.has_work, with_backlog):
            await context.bells[Stage.READING].wait()
        choice = context.profiles.chosen()
        profile = context.profiles.of(choice)
        await profile.load()  # before the claim: a failure is no entry's fault
        most = 1 if profile.writes else queue.BATCH_ENTRIES  # a capture waits for a whole job
        if job := await context.store.write(queue.claim, context.owner, with_backlog, most):
            known, trusted = (
                await known_patterns(context, profile),
                context.profiles.trusts(choice),
            )
            job = replace(job, profile=choice, known=known, trusted=trusted)
            with context.timer.timing(Stage.READING):
                if profile is not context.profiles.compact:
                    job = replace(job, screened=await _screen(context, job))
                for lens in lenses:
                    await lens.send(job)
                await resolved.receive()


async def _screen(context: EngineContext, job: Job) -> dict[str, Care]:
    """Return each entry's care, by id, as the compact lenses vote on it.

    If they can't run, return nothing: the screener reads the care later.
    """
    try:
        read = await read_with_every_lens(context.profiles.compact, list(job.texts.values()))
    except ModelTrouble:
        return {}
    return {
        entry_id: vote_on_care(text, successful_readings(results))
        for (entry_id, text), results in zip(job.texts.items(), read, strict=True)
    }


async def known_patterns(context: EngineContext, profile: Profile) -> tuple[KnownPattern, ...]:
    """Return the patterns to tell a generative model of. Other profiles get none."""
    return await context.store.read(patterns.known) if profile.writes else ()
