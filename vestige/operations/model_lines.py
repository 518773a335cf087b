"""Having a generative model word a line. If it fails, the line from the wording files stays.

Only a line that someone is waiting for is written: a take's follow-up, and a Roast's punchlines.
"""

import logging
from collections.abc import Mapping
from typing import TypeVar

import trio
from msgspec.structs import replace

from vestige.core.errors import VestigeError
from vestige.core.voice.briefs import LINE_CHARACTERS, Brief, punchline_brief
from vestige.core.voice.roast.lines import Roast
from vestige.device.crashes import redacted_traceback
from vestige.models.profile import Profile

K = TypeVar("K")

PATIENCE = 30  # seconds; someone is waiting, and a frame would do

log = logging.getLogger(__name__)


async def write_all(profile: Profile, briefs: Mapping[K, Brief]) -> dict[K, str]:
    """Have the model write a line for each brief, and return by key those that pass the guard.

    A line that fails, or isn't ready within PATIENCE seconds, is left out. Nothing is raised.
    """
    lines: dict[K, str] = {}

    async def write(key: K, brief: Brief) -> None:
        try:
            draft = await profile.write(
                brief.instructions, brief.material, most_characters=LINE_CHARACTERS
            )
            if line := brief.accept(draft):
                lines[key] = line
        except VestigeError as error:  # the reading tells the user what is wrong with the model
            log.warning("writing a line failed with %s", type(error).__name__)
        except Exception as error:
            log.error("writing a line crashed with this:\n%s", redacted_traceback(error))

    with trio.move_on_after(PATIENCE):
        async with trio.open_nursery() as nursery:
            for key, brief in briefs.items():
                nursery.start_soon(write, key, brief)
    return lines


async def with_model_punchlines(profile: Profile, roast: Roast) -> Roast:
    """Return the Roast with the model's punchlines. Its counts and quotes stay as they were.

    A line keeps its own punchline if the model gives none that is usable, or repeats a joke.
    """
    briefs = {line: punchline_brief(line.setup, roast.persona) for line in roast.lines}
    written_for = await write_all(profile, briefs)
    fresh = {joke: line for line, joke in written_for.items()}  # a joke is told once
    jokes = {line: replace(line, text=f"{line.setup} {joke}") for joke, line in fresh.items()}
    return replace(roast, lines=tuple(jokes.get(line, line) for line in roast.lines))
