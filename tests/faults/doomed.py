"""Work in a real process of its own, to be killed outright. A warm parent makes each one cheap."""

import multiprocessing
from contextlib import contextmanager

import trio

from tests.released.make import host_at
from tests.scripted import ScriptedProfile
from vestige.api.captures import AddText
from vestige.engine import open_engine

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.faults.trials"])


@contextmanager
def doomed(work, *arguments):
    """Runs `await work(tell, *arguments)`. Gives the process, and a pipe of all that it tells."""
    told, telling = _FORKS.Pipe(duplex=False)
    process = _FORKS.Process(target=trio.run, args=(work, telling.send, *arguments))
    with told:
        with telling:
            process.start()
        try:
            yield process, told
        finally:
            process.kill()
            process.join()


async def stall_in_mid_read(tell, home, texts):
    async def stall(lens, _):
        tell(lens)
        await trio.sleep_forever()

    model = ScriptedProfile()
    model.fault = stall
    async with open_engine(host_at(home), profile=model) as engine:
        for text in texts:
            await engine.ask(AddText(text))
        await trio.sleep_forever()
