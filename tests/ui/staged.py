"""The app's engine with scripted models, directed through files in a folder, the stage.

heard        what the microphone hears: seconds, a space, then the words. Absent, there is none
hold-LENS    that lens waits for as long as the file is there
broken       every lens fails
instead      the lenses read this text in place of the entry's
deaf         transcription fails
no-models    nothing can be heard, read, or searched by meaning
hold-trial   a generative model, which calls everything urgent, waits at its second sample
hold-import  an import waits before its 501st line, for as long as the file is there
"""

import os
from contextlib import asynccontextmanager
from pathlib import Path

import trio
from msgspec.structs import replace

from tests.scripted import ScriptedMicrophone, ScriptedProfile, marked
from tests.shelf.hub import TINY
from vestige.core.errors import DeviceTrouble, ModelTrouble
from vestige.device.host import this_computer
from vestige.device.microphone import BLOCK_BYTES
from vestige.engine import open_engine
from vestige.models.files import catalogue
from vestige.models.generative import profile as generative
from vestige.models.generative.trials import samples
from vestige.remote.child import serve_parent
from vestige.store.database import Store
from vestige.store.transfer import imports

STAGE = Path(os.environ["STAGE"])


async def held(name):
    while (STAGE / f"hold-{name}").exists():  # noqa: ASYNC110 (another process removes it)
        await trio.sleep(0.02)


async def write(store, change, *values, write=Store.write):
    if change is imports.add and values[1][0].where.endswith("501"):
        await held("import")
    return await write(store, change, *values)


class StagedMicrophone(ScriptedMicrophone):
    @asynccontextmanager
    async def listen(self):
        if not (STAGE / "heard").exists():
            raise DeviceTrouble("speech.microphone.none")
        seconds, _, words = (STAGE / "heard").read_text().partition(" ")
        self.will_hear(words, int(seconds))
        yield self._paced(self.takes.pop())

    async def _paced(self, sound):
        while True:
            yield sound
            sound = bytes(BLOCK_BYTES)
            await trio.sleep(0.05)


class StagedProfile(ScriptedProfile):
    async def load(self):
        if (STAGE / "no-models").exists():
            raise ModelTrouble("errors.relayed", line="The models aren't here.")

    async def read(self, lens, texts, known=()):
        await held(lens)
        if (STAGE / "broken").exists():
            raise MemoryError("out of memory")
        instead = STAGE / "instead"
        return [marked(instead.read_text() if instead.exists() else text) for text in texts]

    async def transcribe(self, audio, **how):
        await self.load()
        self.speech_error = MemoryError("out of memory") if (STAGE / "deaf").exists() else None
        return await super().transcribe(audio, **how)


class Alarmist(ScriptedProfile):
    async def read(self, lens, texts, known=()):
        if texts == [samples()[1].text]:
            await held("trial")
        return [marked("(urgent)") for _ in texts]


if __name__ == "__main__":
    catalogue.TEXT, catalogue.SPEECH = (TINY,), ()  # what the test's own hub publishes
    Store.write = write
    generative.GenerativeProfile = lambda *files: Alarmist()
    host = replace(this_computer(), microphone=StagedMicrophone())
    serve_parent(open_engine(host, profile=StagedProfile(), watch=True))
