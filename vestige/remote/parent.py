"""Starting the engine as a child process, and making sure that it ends."""

import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

GRACE_SECONDS = 3


@asynccontextmanager
async def spawn(module: str, *arguments: str) -> AsyncIterator[trio.abc.Stream]:
    """The stream to a module that calls `serve_parent`.

    Frames have a socket to themselves, so nothing that a native library prints can get among them.
    """
    ours, theirs = socket.socketpair()
    stream = trio.SocketStream(trio.socket.from_stdlib_socket(ours))
    with ours:
        with theirs:
            child = await trio.lowlevel.open_process(
                # -P: a file in the user's current folder must never be imported.
                [sys.executable, "-P", "-m", module, *arguments, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the app, which then hangs up
            )
        try:
            yield stream
        finally:
            with trio.CancelScope(shield=True):
                await stream.aclose()
                with trio.move_on_after(GRACE_SECONDS):
                    await child.wait()
                child.kill()
                await child.wait()
