"""The life of the engine as a child process."""

import os
import signal
import sys
from contextlib import AbstractAsyncContextManager

import trio

from vestige.core.errors import VestigeError
from vestige.engine import Engine
from vestige.remote import frames
from vestige.remote.server import serve

NICENESS = 10  # when cores are short, the app's frames come first
ORPHAN_SECONDS = 30


def serve_parent(opening: AbstractAsyncContextManager[Engine]) -> None:
    """Serve the process that called `spawn` until it hangs up or dies."""
    os.nice(NICENESS)
    trio.run(_serve, opening, int(sys.argv[-1]))


async def _serve(opening: AbstractAsyncContextManager[Engine], descriptor: int) -> None:
    stream = trio.SocketStream(trio.socket.socket(fileno=descriptor))
    try:
        async with opening as engine, trio.open_nursery() as nursery:
            nursery.start_soon(_put_off_death)
            await serve(engine, stream)
            nursery.cancel_scope.cancel()
    except VestigeError as error:
        await frames.Wire(stream, frames.ToEngine).send(frames.Unable(str(error)))


async def _put_off_death() -> None:
    """A child stuck in native code never sees its parent go. The alarm ends it without Python."""
    while True:
        signal.alarm(ORPHAN_SECONDS)
        await trio.sleep(1)
