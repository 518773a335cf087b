"""The dispatcher: claims waiting entries from the store, and hands each job to all three lenses."""

from collections.abc import Sequence

import trio
from msgspec.structs import replace

from vestige.actors.lens_worker import read_with_every_lens
from vestige.actors.parts import Parts
from vestige.api.events import Stage
from vestige.core.care import vote_on_care
from vestige.core.errors import ModelTrouble
from vestige.core.jobs import Job, survivors
from vestige.core.reading import Care, Known
from vestige.models.profile import Profile
from vestige.store import patterns, queue


async def dispatcher(
    lenses: Sequence[trio.MemorySendChannel[Job]],
    resolved: trio.MemoryReceiveChannel[Job],
    parts: Parts,
    with_backlog: bool,
) -> None:
    """Claim a job of waiting entries, send it to each lens, and wait until it is resolved.

    One job is out at a time. The rest wait in the store, where a capture can overtake them.
    """
    while True:
        while not await parts.store.read(queue.has_work, with_backlog):
            await parts.bells[Stage.READING].wait()
        choice = parts.profiles.chosen()
        profile = parts.profiles.of(choice)
        await profile.load()  # before the claim: a failure is no entry's fault
        most = 1 if profile.writes else queue.BATCH_ENTRIES  # a capture waits for a whole job
        if job := await parts.store.write(queue.claim, parts.owner, with_backlog, most):
            job = replace(job, profile=choice, known=await known_patterns(parts, profile))
            with parts.meter.timing(Stage.READING):
                if profile is not parts.profiles.compact:
                    job = replace(job, screened=await _screen(parts, job))
                for lens in lenses:
                    await lens.send(job)
                await resolved.receive()


async def _screen(parts: Parts, job: Job) -> dict[str, Care]:
    """Return each entry's care as the compact lenses vote on it.

    The compact lenses' say on each entry's care. Without them, the screener has it later.
    """
    try:
        read = await read_with_every_lens(parts.profiles.compact, list(job.texts.values()))
    except ModelTrouble:
        return {}
    return {
        entry_id: vote_on_care(text, survivors(results))
        for (entry_id, text), results in zip(job.texts.items(), read, strict=True)
    }


async def known_patterns(parts: Parts, profile: Profile) -> tuple[Known, ...]:
    """Return the patterns to tell a generative model of. Other profiles get none."""
    return await parts.store.read(patterns.known) if profile.writes else ()
