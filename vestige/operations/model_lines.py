"""Having a generative model word a line. If it fails, the line from the wording files stays.

A line is never changed once it could have been seen. So a transaction is first rehearsed, to learn
what it would say; the model writes; and then the transaction is made, with the lines that passed.
"""

import logging
from collections.abc import Mapping, Sequence
from typing import TypeVar

import trio
from msgspec.structs import replace

from vestige.core.entries import Entry, Observation
from vestige.core.errors import VestigeError
from vestige.core.patterns.pattern import Pattern
from vestige.core.reading.readings import Reading
from vestige.core.voice.briefs import Brief, observation_brief, punchline_brief, title_brief
from vestige.core.voice.guard import LineEvidence, quotes_in
from vestige.core.voice.roast.lines import Roast
from vestige.device.crashes import redacted_traceback
from vestige.models.profile import Profile

K = TypeVar("K")
# A line is keyed by all that it was written from, so none is used if that has changed meanwhile.
ObservationKey = tuple[str, Reading, Observation]  # begins with the entry's id
TitleKey = tuple[str, str]  # a pattern's id and its framed title

URGENT_SECONDS = 30  # someone is waiting, and a frame would do
BACKGROUND_SECONDS = 120

log = logging.getLogger(__name__)


async def write_all(
    profile: Profile, briefs: Mapping[K, Brief | None], *, urgent: bool = False
) -> dict[K, str]:
    """Have the model write a line for each brief, and return those that pass the guard."""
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
            log.error("writing a line crashed with this:\n%s", redacted_traceback(error))

    with trio.move_on_after(URGENT_SECONDS if urgent else BACKGROUND_SECONDS):
        async with trio.open_nursery() as nursery:
            for key, brief in briefs.items():
                if brief:
                    nursery.start_soon(write, key, brief)
    return lines


async def write_observations(profile: Profile, read: Sequence[Entry]) -> dict[ObservationKey, str]:
    """Have the model reword each observation of these entries, and return the lines that passed."""
    briefs = {
        (entry.id, entry.reading, seen): observation_brief(entry, seen)
        for entry in read
        for seen in entry.observations
    }
    return await write_all(profile, briefs)


def with_observations(entry: Entry, lines: Mapping[ObservationKey, str]) -> Entry:
    """Return the entry with the model's lines in place of those that they were written from."""

    def worded(seen: Observation) -> Observation:
        if line := lines.get((entry.id, entry.reading, seen)):
            return replace(seen, text=line, quotes=quotes_in(line, LineEvidence((entry.text,))))
        return seen

    return replace(entry, observations=tuple(map(worded, entry.observations)))


async def write_titles(profile: Profile, found: Sequence[Pattern]) -> dict[TitleKey, str]:
    """Have the model retitle these patterns, and return the titles that passed."""
    # Reworded, a link across days could claim a cause, or lose its "less".
    free = (pattern for pattern in found if not pattern.signature.across_days)
    return await write_all(profile, {(p.id, p.title): title_brief(p.title) for p in free})


async def with_model_punchlines(profile: Profile, roast: Roast) -> Roast:
    """Return the Roast with the model's punchlines. Its counts and quotes stay as they were."""
    if not profile.writes:
        return roast
    briefs = {line: punchline_brief(line.setup, roast.persona) for line in roast.lines}
    written_for = await write_all(profile, briefs, urgent=True)
    fresh = {joke: line for line, joke in written_for.items()}  # a joke is told once
    jokes = {line: replace(line, text=f"{line.setup} {joke}") for joke, line in fresh.items()}
    return replace(roast, lines=tuple(jokes.get(line, line) for line in roast.lines))
