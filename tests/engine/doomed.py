"""A process that says when it is in the middle of its work, and waits there to be killed."""

import sys
from pathlib import Path

import trio

from tests.scripted import Clock, ScriptedMicrophone, ScriptedProfile
from vestige.api.captures import AddText, Record
from vestige.api.events import LensFinished, Listening
from vestige.core.reading import Lens
from vestige.device.host import Host
from vestige.engine import open_engine


async def hang(lens, texts):
    if lens is Lens.SKEPTICAL:
        await trio.sleep_forever()


async def main(home, doing, *texts):
    model, microphone = ScriptedProfile(), ScriptedMicrophone()
    model.fault = hang
    async with open_engine(Host(Path(home), Path(home), microphone, Clock()), profile=model) as e:
        with e.events() as events:
            async with trio.open_nursery() as nursery:
                if doing == "recording":
                    microphone.will_hear(texts[0])
                    nursery.start_soon(e.ask, Record())
                else:
                    for text in texts:
                        await e.ask(AddText(text))
                async for event in events:
                    if isinstance(event, Listening | LensFinished):
                        print("now", flush=True)
                        await trio.sleep_forever()


if __name__ == "__main__":
    trio.run(main, *sys.argv[1:])
