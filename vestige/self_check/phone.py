"""The self-check as a service on the phone, with the checks that only a phone needs."""

import datetime as dt
import os
import shutil
from functools import partial
from pathlib import Path

import trio
from jnius import autoclass

from vestige.core.errors import DeviceTrouble
from vestige.device.android.host import describe_phone, this_phone
from vestige.device.android.java import home, may_record, service
from vestige.device.android.presence import Presence, in_foreground
from vestige.device.crashes import crash_record, redact_crashes
from vestige.device.host import Host
from vestige.device.processor import check_processor
from vestige.remote.client import Connect
from vestige.remote.connecting import address_of, connect_to_service
from vestige.self_check.checks import Check, Checks, Remark
from vestige.self_check.report import CheckBegan, CheckFrame, CheckResult, as_text
from vestige.self_check.running import run_checks, serve
from vestige.wording import say


class PhoneChecks(Checks):
    """The checks of a phone."""

    def __init__(self, scratch: Path, presence: Presence) -> None:
        super().__init__(scratch)
        self._presence = presence

    def in_order(self) -> list[Check]:
        """Return the checks in the order they run, with the phone's own after the first."""
        system, *others = super().in_order()
        return [system, self.crashes, self.processor, self.foreground, *others]

    def host(self) -> Host:
        """Return this phone's folders, clock and microphone."""
        return this_phone()

    def describe(self) -> tuple[str, str]:
        """Return the description of this phone for the report."""
        return describe_phone()

    def engine_process(self) -> Connect:
        """Return a function that connects to the engine's service, starting it if need be."""
        engine = autoclass(f"{service().getPackageName()}.ServiceEngine")
        start = partial(engine.start, service(), "")
        return partial(connect_to_service, address_of(home(service())), start)

    async def crashes(self) -> str:
        """Raise a Remark with the app's and the engine's last recorded crashes, or say "none"."""
        lines, trace = [], ""
        for process in ("app", "engine"):
            if (record := crash_record(home(service()), process)).exists():
                when = dt.datetime.fromtimestamp(record.stat().st_mtime, dt.UTC)
                lines.append(say("self_check.crashed", process=process, when=when))
                trace += record.read_text(encoding="utf-8")
        if lines:
            raise Remark(" ".join(lines), trace)
        return say("self_check.no_crashes")

    async def processor(self) -> str:
        """Check that the processor has the instructions that the models' code uses."""
        check_processor()
        return say("self_check.capable")

    async def foreground(self) -> str:
        """Check that Android has let this service into the foreground."""
        if self._presence.refusal:
            raise DeviceTrouble("self_check.refused", why=self._presence.refusal)
        return say("self_check.allowed")

    async def microphone(self) -> str:
        """Claim the microphone as the engine does, and then listen.

        Trouble fails the check, unless it is that the user hasn't allowed the microphone.
        """
        self._presence.show(say("phone.notification.recording"), awake=True, recording=True)
        try:
            return await super().microphone()
        except Remark as remark:
            if not may_record(service()):  # the user's choice
                raise
            line = f"{remark} {self._presence.refusal or ''}"
            raise DeviceTrouble("errors.relayed", line=line) from None
        finally:
            self._presence.show(say("phone.notification.working"), awake=True)


def main() -> None:
    """Run the checks for the app, or with no socket named, for adb to read in the log."""
    redact_crashes()
    with in_foreground() as presence:
        scratch = Path(service().getCacheDir().getPath(), "self-check")
        shutil.rmtree(scratch, ignore_errors=True)  # what a crash left
        checks = PhoneChecks(scratch, presence)
        if address := os.environ["PYTHON_SERVICE_ARGUMENT"]:
            trio.run(serve, checks, address)
        else:
            trio.run(run_checks, checks, _log)
        shutil.rmtree(scratch, ignore_errors=True)


async def _log(frame: CheckFrame) -> bool:
    """Print a check's start, its result or the end. Standard output is Android's log."""
    match frame:
        case CheckBegan():
            print(say("self_check.trying", part=frame.part))
        case CheckResult():
            print(as_text([frame]))
        case _:
            print(say("self_check.ended"))
    return True
