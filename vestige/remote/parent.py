"""Starting the engine on a desktop: as a child that ends with the app, or as a service."""

import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from vestige.interpreter import python_command

GRACE_SECONDS = 3


@asynccontextmanager
async def spawn(module: str, *arguments: str) -> AsyncIterator[trio.abc.Stream]:
    """Start a module that calls `serve_parent` as a child process, and yield a stream to it.

    Frames have a socket to themselves, so nothing that a native library prints can get among them.
    """
    ours, theirs = socket.socketpair()
    stream = trio.SocketStream(trio.socket.from_stdlib_socket(ours))
    with ours:
        with theirs:
            child = await trio.lowlevel.open_process(
                python_command(module, *arguments, str(theirs.fileno())),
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


class DetachedService:
    """Runs the engine as a process that outlives the app, as Android runs a service."""

    def __init__(self, address: Path, module: str, *arguments: str) -> None:
        self._command = python_command(module, *arguments, str(address))
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Start the process, unless it is running already."""
        if self._process is None or self._process.poll() is not None:
            nowhere = subprocess.DEVNULL
            self._process = subprocess.Popen(
                self._command, stdin=nowhere, stdout=nowhere, start_new_session=True
            )
