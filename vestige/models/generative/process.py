"""The model in a process of its own: a crash stays there, and its memory really comes back."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
import trio

from vestige.core.errors import ModelTrouble
from vestige.interpreter import python_command
from vestige.models.generative import requests
from vestige.models.generative.requests import (
    UNLOADABLE,
    ChildSetup,
    LoadRequest,
    ModelReply,
    Request,
)
from vestige.models.profile import ModelFiles
from vestige.wording import say

IDLE_SECONDS = 180.0
PATIENCE = 600.0  # seconds without progress, after which the model counts as hung


class ModelFailed(Exception):
    """The model crashed, hung or went wrong on one request. The next may fare better."""


class ModelProcess:
    """The child process that runs the model. It starts on demand, and again if it ends.

    `locate` returns the model's files, and is called on a thread.
    """

    def __init__(
        self, locate: Callable[[], ModelFiles], cache: Path, idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self._locate, self._cache, self._idle_seconds = locate, cache, idle_seconds
        self._child: _Child | None = None
        self._starting = trio.Lock()

    @property
    def pid(self) -> int | None:
        """The child's process id, or None while it isn't running."""
        return self._child.process.pid if self._child and self._child.running else None

    async def load(self) -> None:
        """Start the child if need be, and wait until its model is loaded."""
        await self._ready_child()

    async def ask(self, request: Request, patience: float = PATIENCE) -> object:
        """Send a request to the child, starting it if need be, and return the answer.

        Raise `ModelFailed` if it fails, dies or is silent for `patience` seconds, and
        `ModelTrouble` if the model won't load.
        """
        while True:
            child = await self._ready_child()
            try:
                return await child.ask(request, patience)
            except ModelFailed:
                if child.process.returncode != 0:  # or else it left, idle, just as this came
                    raise

    def close(self) -> None:
        """Kill the child, if there is one."""
        if self._child:
            self._child.end()

    async def _ready_child(self) -> "_Child":
        """Return the running child with its model loaded, starting one if need be."""
        if sys.platform == "win32":
            raise ModelTrouble("lenses.not_loaded", why=say("lenses.windows"))
        async with self._starting:
            if not (self._child and self._child.running):
                self.close()
                files = await trio.to_thread.run_sync(self._locate, abandon_on_cancel=True)
                projector = str(files.projector) if files.projector else None
                cache = str(self._cache)
                self._child = _Child(
                    ChildSetup(files.name, str(files.weights), projector, cache, self._idle_seconds)
                )
            if not (child := self._child).loaded:
                try:
                    await child.ask(LoadRequest(), PATIENCE)
                except ModelFailed as failure:
                    raise ModelTrouble("lenses.not_loaded", why=failure) from None
                child.loaded = True
            return child


class _Child:
    """One run of the child process, and the socket through which requests reach it."""

    def __init__(self, setup: ChildSetup) -> None:
        self.loaded = False
        self._name, self._hung = setup.name, False
        self._listener, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                python_command(f"{__package__}.child", msgspec.json.encode(setup).decode()),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,  # the child closes it once its libraries have loaded
                env=os.environ | {"GGML_NO_BACKTRACE": "1"},
                start_new_session=True,  # Ctrl-C is for the engine, which then hangs up
            )

    @property
    def running(self) -> bool:
        """Whether the process is still alive."""
        return self.process.poll() is None

    async def ask(self, request: Request, patience: float) -> object:
        """Send one request and return its answer, or raise `ModelFailed` with the reason.

        The child is killed after `patience` silent seconds.
        """

        def extend_deadline() -> None:
            waiting.deadline = trio.current_time() + patience

        ours, theirs = socket.socketpair()
        async with trio.SocketStream(trio.socket.from_stdlib_socket(ours)) as stream:
            with theirs, suppress(OSError):  # if it has ended, that shows below
                socket.send_fds(self._listener, [b"?"], [theirs.fileno()])
            with trio.move_on_after(patience) as waiting, suppress(trio.BrokenResourceError):
                await requests.send(stream, request)
                reply = msgspec.json.decode(
                    await requests.receive(stream, extend_deadline), type=ModelReply
                )
                if reply.error:
                    raise ModelFailed(reply.error)
                return reply.answer
        if waiting.cancelled_caught:
            self._hung = True
            self.process.kill()
        raise ModelFailed(self._describe_exit(await trio.to_thread.run_sync(self.process.wait)))

    def end(self) -> None:
        """Kill the process and wait for it."""
        self._listener.close()
        with self.process:
            self.process.kill()

    @cached_property
    def _last_words(self) -> str:
        """The last line that the ended child printed as it loaded, such as the linker's."""
        errors = self.process.stderr
        said = errors.read() if errors and not errors.closed else b""
        return said.decode(errors="replace").strip().rpartition("\n")[2]

    def _describe_exit(self, status: int) -> str:
        """Say in the user's words why the process ended with this status."""
        known = {UNLOADABLE: "refused", -signal.SIGKILL: "hung" if self._hung else "killed"}
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        if status > 0 and not self.loaded and self._last_words:
            how = self._last_words
        return say(f"lenses.fates.{known.get(status, 'crashed')}", name=self._name, how=how)
