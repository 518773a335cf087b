"""The life of the engine as a child process."""

import os
import sys
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import trio

from vestige.core.errors import VestigeError
from vestige.device.crashes import redact_crashes
from vestige.engine import Engine
from vestige.remote import frames
from vestige.remote.server import reset_watchdog, serve
from vestige.remote.service import run_service

NICENESS = 10  # when cores are short, the app's frames come first


def serve_parent(opening: AbstractAsyncContextManager[Engine]) -> None:
    """Run an engine in this process, and serve it on the socket named by the last argument.

    That is a descriptor from `spawn`, or a path from a `DetachedService`.
    """
    redact_crashes()
    os.nice(NICENESS)
    if sys.argv[-1].isdigit():
        trio.run(_serve, opening, int(sys.argv[-1]))
    else:
        trio.run(run_service, opening, Path(sys.argv[-1]))


async def _serve(opening: AbstractAsyncContextManager[Engine], descriptor: int) -> None:
    """Serve the engine on an inherited socket until the app hangs up, or say why it can't start."""
    stream = trio.SocketStream(trio.socket.socket(fileno=descriptor))
    try:
        async with opening as engine, trio.open_nursery() as nursery:
            nursery.start_soon(reset_watchdog)
            await serve(engine, stream)
            nursery.cancel_scope.cancel()
    except VestigeError as error:
        await frames.Wire(stream, frames.ToEngine).send(frames.CannotStart(str(error)))
