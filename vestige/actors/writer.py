"""The steps at which a generative model words a line. Each gives way to the frames if it fails.

A line is never changed once it could have been seen. So a transaction is first rehearsed, to learn
what it would say; the model writes; and then the transaction is made, with the lines that passed.
"""

import logging
from collections.abc import Mapping
from typing import TypeVar

import trio
from msgspec.structs import replace

from vestige.actors.parts import Parts
from vestige.core.briefs import Brief, observation_brief, punchline_brief, title_brief
from vestige.core.entries import Entry
from vestige.core.errors import VestigeError
from vestige.core.jobs import Attempted, Job
from vestige.core.reading import Lens
from vestige.core.roast.lines import Roast
from vestige.device.crashes import without_words
from vestige.models.profile import Profile
from vestige.store import matching, queue, written

K = TypeVar("K")

URGENT_SECONDS = 30  # someone is waiting, and a frame would do
BACKGROUND_SECONDS = 120

log = logging.getLogger(__name__)


async def write_all(
    profile: Profile, briefs: Mapping[K, Brief | None], *, urgent: bool = False
) -> dict[K, str]:
    """The lines that came in time and passed the guard. They are decoded together."""
    lines: dict[K, str] = {}

    async def write(key: K, brief: Brief) -> None:
        most = brief.form.most_characters
        try:
            draft = await profile.write(
                brief.instructions, brief.material, most_characters=most, urgent=urgent
            )
            if line := brief.accept(draft):
                lines[key] = line
        except VestigeError as error:  # the reading tells the user what is wrong with the model
            log.warning("writing a line failed with %s", type(error).__name__)
        except Exception as error:
            log.error("writing a line crashed with this:\n%s", without_words(error))

    with trio.move_on_after(URGENT_SECONDS if urgent else BACKGROUND_SECONDS):
        async with trio.open_nursery() as nursery:
            for key, brief in briefs.items():
                if brief:
                    nursery.start_soon(write, key, brief)
    return lines


async def commit(
    parts: Parts, job: Job, results: Mapping[Lens, Mapping[str, Attempted]]
) -> list[Entry]:
    """Keep a job's readings, with observations by the profile that read it."""
    profile, store = parts.profiles.of(job.profile), parts.store
    if not profile.writes:
        return await store.write(queue.commit, parts.owner, job, results)
    briefs = {
        written.framed(entry, seen): observation_brief(entry, seen)
        for entry in await store.write(written.rehearse_commit, parts.owner, job, results)
        for seen in entry.observations
    }
    lines = await write_all(profile, briefs)
    return await store.write(written.commit, parts.owner, job, results, lines)


async def match(parts: Parts) -> list[Entry] | None:
    """The detector's step, with a title for each pattern that it brings to the list."""
    profile, store, now = parts.profile, parts.store, parts.host.now()
    if not profile.writes:
        return await store.write(matching.match, now)
    found = await store.write(written.rehearse_match, now)
    titles = await write_all(profile, {(p.id, p.title): title_brief(p.title) for p in found})
    return await store.write(written.match, now, titles)


async def sharpen(profile: Profile, roast: Roast) -> Roast:
    """The Roast with the model's punchlines. Its counts and quotes stay as they were framed."""
    if not profile.writes:
        return roast
    briefs = {line: punchline_brief(line.setup, roast.persona) for line in roast.lines}
    written_for = await write_all(profile, briefs, urgent=True)
    fresh = {joke: line for line, joke in written_for.items()}  # a joke is told once
    jokes = {line: replace(line, text=f"{line.setup} {joke}") for joke, line in fresh.items()}
    return replace(roast, lines=tuple(jokes.get(line, line) for line in roast.lines))
