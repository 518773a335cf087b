"""A diary, a hub and scripted models for the app to run against. See staged.py."""

import datetime as dt
import os
import signal
import threading
from contextlib import contextmanager

import trio

from tests.scripted import ScriptedMicrophone, ScriptedProfile
from tests.shelf.hub import TINY, Hub
from tests.ui.driver import App, has_ended
from vestige.api.captures import AddText
from vestige.api.entries import History
from vestige.api.upkeep import SetSetting
from vestige.api.waiting import AwaitReading
from vestige.device.host import Host, local_now
from vestige.engine import Duty, open_engine


class Stage:
    def __init__(self, folder, display, hub, options):
        self.folder, self.display, self.hub, self.options = folder, display, hub, options
        self.host = Host(folder / "home", folder / "models", ScriptedMicrophone(), local_now)
        self.apps = []
        (files := folder / "files").mkdir()
        self.files = files  # the user's home folder

    def cue(self, name, text=""):
        (self.folder / name).write_text(text)

    def told(self, name):
        """What the app last wrote to its handset under this name, or None."""
        return (self.folder / name).read_text() if (self.folder / name).exists() else None

    def uncue(self, *names):
        for name in names:
            (self.folder / name).unlink()

    def ask(self, *calls, duty=Duty.NONE):
        """Ask an engine of the test's own, on the same store. Gives the last answer."""

        async def ask():
            async with open_engine(self.host, duty, ScriptedProfile()) as engine:
                for call in calls:
                    answer = await engine.ask(call)
                    if isinstance(call, AddText) and duty is not Duty.NONE:
                        await engine.ask(AwaitReading(answer.id))
            return answer

        return trio.run(ask)

    def has_entries(self, *texts):
        """One a day at noon, the last of them yesterday."""
        days = (local_now().date() - dt.timedelta(n) for n in range(len(texts), 0, -1))
        calls = (AddText(text, f"{day}T12:00") for text, day in zip(texts, days, strict=True))
        self.ask(*calls, duty=Duty.EVERYTHING)

    def entries(self):
        return self.ask(History())

    def open(self, *options, welcomed=True):
        if welcomed:
            self.ask(SetSetting("welcomed", "true"))
        app = App(
            self.display,
            self.host.home,
            *self.options,
            *options,
            engine="tests.ui.staged",
            HOME=str(self.files),
            STAGE=str(self.folder),
            VESTIGE_MODELS=str(self.host.models),
            HF_ENDPOINT=f"http://127.0.0.1:{self.hub.server_port}/",
            no_proxy="127.0.0.1",
        )
        self.apps.append(app)
        return app

    def open_ready(self, *options):
        """The app past its first run, with its models."""
        app = self.open(*options)
        app.tap(f"Download {TINY.download_bytes // 1_000_000} MB")
        app.stops_seeing("models")
        return app


@contextmanager
def set_stage(folder, display, *options):
    """`options` are for every app that is opened on it."""
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        stage = Stage(folder, display, hub, options)
        try:
            yield stage
        finally:
            for app in stage.apps:
                app.kill()
            for service in (app.last_engine for app in stage.apps if "--split" in options):
                if service and not has_ended(service):
                    os.kill(service, signal.SIGKILL)
            hub.shutdown()
