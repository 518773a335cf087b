"""The desktop's engine, with what makes it more like a phone's or gives it something to show."""

import random
import sys
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec
import trio
from msgspec import Struct
from msgspec.structs import replace

from vestige import demo
from vestige.api.upkeep import GetSettings, SetSetting
from vestige.core.reading.readings import KnownPattern, Lens, LensReading
from vestige.device.host import this_computer
from vestige.device.microphone import FileMicrophone
from vestige.engine import Engine, open_engine
from vestige.models.compact.profile import CompactProfile
from vestige.models.files.cache import ModelCache
from vestige.models.profile import Heard, Profile
from vestige.remote.child import serve_parent

SLOW_SECONDS = (30, 90)


class Simulation(Struct, frozen=True):
    """How the desktop's engine should differ from an ordinary one."""

    microphone: str | None = None  # an audio file to hear in its place
    demo_home: str | None = None  # a folder to fill with the demo month, and use as the home
    slow: bool = False


class Slowed:
    """A profile whose lenses take as long as a large model's on a phone."""

    def __init__(self, profile: Profile, spared: Sequence[str] = ()) -> None:
        self._profile = profile
        self._prompt = {(lens, text) for lens in Lens for text in spared}
        self.patience = profile.patience + max(SLOW_SECONDS)

    @property
    def writes(self) -> bool:
        """Return whether the wrapped profile can write lines."""
        return self._profile.writes

    async def load(self) -> None:
        """Load the wrapped profile's models."""
        await self._profile.load()

    async def read(
        self, lens: Lens, texts: Sequence[str], known: Sequence[KnownPattern] = ()
    ) -> list[LensReading]:
        """Read as the wrapped profile does, after a delay of 30 to 90 s.

        There is no delay for a follow-up's quick reading, or a lens's first reading of a spared
        text.
        """
        asked = {(lens, text) for text in texts}
        if not asked <= self._prompt:
            await trio.sleep(random.uniform(*SLOW_SECONDS))
        self._prompt -= asked
        return await self._profile.read(lens, texts, known)

    async def transcribe(
        self,
        audio: AsyncIterable[bytes],
        *,
        anyway: bool = False,
        ask: str | None = None,
        listed: Sequence[str] = (),
    ) -> Heard:
        """Transcribe audio, and exempt the quick reading of its text from the delay."""
        heard = await self._profile.transcribe(audio, anyway=anyway, ask=ask, listed=listed)
        self._prompt.add((Lens.INFERENTIAL, heard.text))  # the glance, for the follow-up
        return heard

    async def write(self, instructions: str, material: str, *, most_characters: int) -> str | None:
        """Write a line with the wrapped profile, with no delay."""
        return await self._profile.write(instructions, material, most_characters=most_characters)

    async def embed(self, texts: Sequence[str]) -> list[list[bytes]]:
        """Embed texts with the wrapped profile, with no delay."""
        return await self._profile.embed(texts)

    def close(self) -> None:
        """Close the wrapped profile."""
        self._profile.close()


@asynccontextmanager
async def simulate(simulation: Simulation, profile: Profile | None = None) -> AsyncIterator[Engine]:
    """Open the desktop's engine, with any stand-in microphone, demo diary or slow lenses."""
    host = this_computer()
    if simulation.microphone:
        host = replace(host, microphone=FileMicrophone(Path(simulation.microphone)))
    month = []
    if simulation.demo_home:
        host = replace(host, home=Path(simulation.demo_home))
        month = demo.month(host.now().date())
    if simulation.slow:
        profile = profile or CompactProfile(ModelCache(host.models))
        profile = Slowed(profile, spared=[call.text for call in month])
    async with open_engine(host, profile=profile, watch=True) as engine:
        if month and not (await engine.ask(GetSettings())).welcomed:
            await engine.ask(SetSetting("welcomed", "true"))
            for call in month:
                await engine.ask(call)
        yield engine


if __name__ == "__main__":
    serve_parent(simulate(msgspec.json.decode(sys.argv[1], type=Simulation)))
