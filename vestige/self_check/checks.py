"""The checks. Each imports what it tries, so that an import that fails is one result of many."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import trio
from msgspec.structs import replace

from vestige import demo
from vestige.api.entries import GetEntry
from vestige.api.models import ListModels
from vestige.api.waiting import AwaitReading, AwaitTranscript, GetQueue
from vestige.core.audio import BYTES_PER_SECOND
from vestige.core.entries import Status
from vestige.core.errors import DeviceTrouble, ModelTrouble
from vestige.core.profiles import ModelState
from vestige.device.host import Host, this_computer
from vestige.models.runtime.memory import installed_bytes
from vestige.remote.client import Connect, open_remote
from vestige.remote.parent import spawn
from vestige.wording import amount, say

if TYPE_CHECKING:
    from vestige.engine import Engine

ANSWER_SECONDS = 45
SAID_IN_CLIP = "outline"

Check = Callable[[], Awaitable[str]]


class Remark(Exception):
    """Raised by a check whose result is worth a note, but is no fault of the app's."""

    def __init__(self, line: str, trace: str = "") -> None:
        super().__init__(line)
        self.trace = trace


class Checks:
    """The checks of a desktop. Each returns a line on what it found, or raises."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    def in_order(self) -> list[Check]:
        """Return the checks. Those that could crash the process come last."""
        gentle = self.system, self.service, self.microphone, self.store
        native = self.model_process, self.numpy, self.llama, self.whisper, self.pdf
        return [*gentle, *native, self.entry, self.speech]

    def host(self) -> Host:
        """Return the Host of this device."""
        return this_computer()

    def describe(self) -> tuple[str, str]:
        """Return Vestige's version and the kind of device."""
        from importlib.metadata import version

        return version("vestige"), f"{platform.system()} {platform.release()} {platform.machine()}"

    def engine_process(self) -> Connect:
        """Return a function that starts an engine in a child process, as the app does.

        It sets VESTIGE_HOME in this process to a scratch folder, for the child to inherit.
        """
        os.environ["VESTIGE_HOME"] = str(self.scratch / "service")
        return partial(spawn, "vestige.remote.simulator", "{}")

    async def system(self) -> str:
        """Describe the app, the device and its Python."""
        version, device = self.describe()
        size = {"cores": os.cpu_count(), "memory": installed_bytes() / 1e9}
        python = platform.python_version()
        return say("self_check.system", version=version, device=device, python=python, **size)

    async def service(self) -> str:
        """Start the engine as the app does, and wait for it to answer a call."""
        with trio.move_on_after(ANSWER_SECONDS):
            async with open_remote(self.engine_process()) as engine:
                await engine.ask(GetQueue())
                return say("self_check.answers")
        raise DeviceTrouble("self_check.no_answer", seconds=ANSWER_SECONDS)

    async def microphone(self) -> str:
        """Listen for half a second, and keep nothing. Trouble is a Remark, and no failure."""
        heard = 0
        try:
            async with self.host().microphone.listen() as blocks:
                while heard < BYTES_PER_SECOND / 2:
                    heard += len(await anext(blocks))
        except DeviceTrouble as trouble:
            raise Remark(str(trouble)) from None
        return say("self_check.listened")

    async def store(self) -> str:
        """Make a store, which needs SQLite's full-text search, and save an entry in it."""
        import sqlite3

        from vestige.engine import Duty, open_engine

        host = self._scratch_host("store")
        async with open_engine(host, Duty.NONE) as engine:
            entry = await engine.ask(demo.month(host.now().date())[0])
            await engine.ask(GetEntry(entry.id))
        return say("self_check.stored", version=sqlite3.sqlite_version)

    async def model_process(self) -> str:
        """Load a generative model's libraries in a child interpreter, as Gemma needs."""
        command = [sys.executable, "-P", "-c", "import vestige.models.generative.child"]
        done = await trio.run_process(
            command, capture_stdout=True, stderr=subprocess.STDOUT, check=False
        )
        if done.returncode:
            said = done.stdout.decode(errors="replace").strip().rpartition("\n")[2]
            raise ModelTrouble("self_check.child_failed", status=done.returncode, said=said)
        return say("self_check.starts")

    async def numpy(self) -> str:
        """Load numpy, and call into its BLAS."""
        import numpy as np

        np.ones((64, 64), np.float32) @ np.ones((64, 64), np.float32)
        return np.__version__

    async def llama(self) -> str:
        """Load llama.cpp and its audio library, and name the instructions that they use."""
        import llama_cpp

        from vestige.models.runtime.llama import start_llama

        import_module("llama_cpp.mtmd_cpp")
        start_llama()
        features = llama_cpp.llama_print_system_info().decode()
        return " ".join([llama_cpp.__version__, *re.findall(r"(\w+) = 1", features)])

    async def whisper(self) -> str:
        """Load whisper.cpp."""
        import_module("vestige.models.speech.whisper")
        return say("self_check.loads")

    async def pdf(self) -> str:
        """Load the PDF library, and write a blank page in memory."""
        from vestige.exchange.report_pdf import PdfTypesetter

        PdfTypesetter().write([])
        return say("self_check.loads")

    async def entry(self) -> str:
        """Load the compact models, and read an entry of the demo's."""
        async with self._engine("entry") as engine:
            saved = await engine.ask(demo.month(self.host().now().date())[0])
            entry = await engine.ask(AwaitReading(saved.id))
        if entry.status is not Status.DONE:
            raise ModelTrouble("self_check.unread", error=entry.last_error)
        return say("self_check.read")

    async def speech(self) -> str:
        """Load the speech model, and decode and transcribe the demo's clip."""
        async with self._engine("speech") as engine:
            recording = await engine.ask(demo.spoken(self.host().now().date()))
            entry = await engine.ask(AwaitTranscript(recording))
        if not entry or SAID_IN_CLIP not in entry.text.lower():
            raise ModelTrouble("self_check.misheard", heard=entry.text if entry else "")
        return say("self_check.heard", words=amount(len(entry.text.split()), "word"))

    def _scratch_host(self, name: str) -> Host:
        """Return this device's Host, with an empty data folder and no downloads."""
        return replace(self.host(), home=self.scratch / name, online=False)

    @asynccontextmanager
    async def _engine(self, name: str) -> AsyncIterator["Engine"]:
        """Open an engine on an empty store, or raise a Remark if it has no models yet."""
        from vestige.engine import Duty, open_engine

        host = self._scratch_host(name)
        async with open_engine(host, Duty.CAPTURES) as engine:
            states = {model.state for model in await engine.ask(ListModels())}
            if ModelState.MISSING in states and not host.is_phone:  # a phone's come in the APK
                raise Remark(say("self_check.no_models"))
            yield engine
