"""Uses Vestige from the packed files, with only the phone's packages: packed_run.py PART [ARGS]."""

import json
import sys
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

import trio
from msgspec.structs import asdict, replace

from vestige import demo
from vestige.api.captures import RecordTake
from vestige.api.exchange import Export, Import
from vestige.api.patterns import GetRoast, ListPatterns
from vestige.api.report import MakeReport, SaveReport
from vestige.api.search import Search
from vestige.api.waiting import AwaitTranscript, CatchUp
from vestige.device.bundled import link_models
from vestige.device.host import this_computer
from vestige.engine import open_engine
from vestige.remote.parent import spawn
from vestige.remote.simulator import Simulation
from vestige.self_check.checks import Checks
from vestige.self_check.report import CheckResult
from vestige.self_check.running import run_checks


def import_all(wanted):
    for file in Path("vestige").rglob("*.pyc"):
        if wanted(name := ".".join(file.with_suffix("").parts).removesuffix(".__init__")):
            import_module(name)


def needs_kivy(name):
    return not {"ui", "ui_seams"}.isdisjoint(name.split("."))


def needs_java(name):
    return "android" in name.split(".")[:3] or name.endswith(".phone")


class Playback:
    def __init__(self, speech):
        self._speech = speech

    @asynccontextmanager
    async def listen(self):
        yield self._blocks()

    async def _blocks(self):
        yield await trio.Path(self._speech).read_bytes()


async def load(libraries, *modules):
    return len([import_module(module) for module in modules])


async def self_check(libraries, speech):
    class PackedChecks(Checks):
        def describe(self):
            return "packed", "a computer"

        def host(self):
            return replace(this_computer(), microphone=Playback(speech), decoder=decode)

    def decode(path):
        yield Path(speech).read_bytes()

    async def keep(frame):
        frames.append(frame)
        return True

    link_models(Path(libraries), this_computer().models)
    frames = []
    await run_checks(PackedChecks(Path.home() / "scratch"), keep)
    return [asdict(frame) for frame in frames if isinstance(frame, CheckResult)]


async def engine(libraries, speech):
    import_all(lambda name: not needs_kivy(name) and not needs_java(name))
    host = this_computer()
    link_models(Path(libraries), host.models)
    host = replace(host, microphone=Playback(speech), online=False)

    async with open_engine(host) as engine:
        spoken = await engine.ask(AwaitTranscript((await engine.ask(RecordTake())).recording))
        for call in demo.month(host.now().date()):
            await engine.ask(call)
        caught_up = await engine.ask(CatchUp())
        export = str(host.home.with_name("export.zip"))
        await engine.ask(Export(export))
        await engine.ask(Import(export))
        page = await engine.ask(MakeReport())
        pdf = await engine.ask(SaveReport(page.sheets, str(host.home.with_name("page.pdf"))))
        return {
            "pdf": (await trio.Path(pdf).read_bytes())[:4].decode(),
            "heard": spoken.text,
            "failed": caught_up.failed,
            "found": len((await engine.ask(Search("outline"))).found),
            "patterns": len(await engine.ask(ListPatterns())),
            "roast": len((await engine.ask(GetRoast())).lines),
        }


async def app(libraries):
    """The first screen's words, with the engine in another process."""
    from vestige.ui.launch import launch

    link_models(Path(libraries), this_computer().models)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(launch, partial(spawn, Simulation.__module__, "{}"))
        words = []
        while not any("device" in line for line in words):
            await trio.sleep(0.1)
            if "vestige.ui.app" in sys.modules:
                from kivy.core.window import Window

                widgets = (widget for root in Window.children for widget in root.walk())
                words = [widget.words for widget in widgets if hasattr(widget, "words")]
        import_all(lambda name: needs_kivy(name) and not needs_java(name))
        nursery.cancel_scope.cancel()
    return words


print(json.dumps(trio.run(globals()[sys.argv[1]], *sys.argv[2:])))
