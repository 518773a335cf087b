"""The fixed workload that `python -m bench.phone` runs, on a phone or a computer.

It reads the demo's made-up month and its clip into a store of its own, and writes only numbers.
"""

import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import msgspec
import trio
from msgspec import Struct
from msgspec.structs import replace

from vestige import demo
from vestige.api.captures import AddText
from vestige.api.erasure import Erase
from vestige.api.events import LensFinished
from vestige.api.models import UseProfile
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp
from vestige.core.entries import Status
from vestige.core.errors import ModelTrouble, VestigeError, unwrapping_groups
from vestige.device.host import Host, this_computer
from vestige.engine import Engine, open_engine

TAKES_A_ROUND = 3
SAMPLES_A_PHASE = 60


class Plan(Struct, frozen=True):
    """What to measure, and where to write the results."""

    results: str  # the file to write
    seconds: float  # that each phase lasts at least
    profile: str
    asked_at: float  # when this process was asked for, in seconds since the epoch


class Phase(StrEnum):
    """What the user is doing during one part of the measurement."""

    IDLE = "idle"
    TYPED = "typed"
    SPOKEN = "spoken"


class Gauges(Struct, frozen=True):
    """Battery and temperature readings, where the machine has them."""

    microamp_hours: int | None = None
    plugged: bool = False
    celsius: float | None = None


class UsageSample(Struct, frozen=True):
    """The elapsed time, CPU time and gauges at one instant."""

    seconds: float
    cpu_seconds: float
    gauges: Gauges


class WorkloadResults(Struct):
    """Everything that a run measured, as it is written to the results file."""

    failure: str | None = None
    cold: dict[str, float] = {}  # seconds since `asked_at`
    latencies: dict[str, list[float]] = {}
    samples: dict[Phase, list[UsageSample]] = {}
    entries: dict[Phase, int] = {}
    peak_bytes: int = 0


def run(
    argument: str, host: Host, gauges: Callable[[], Gauges], scratch: Path | None = None
) -> None:
    """Run the workload for a Plan, given as JSON, and write the measurements to its results file.

    It uses a temporary diary, never the host's own. A VestigeError is written as the `failure`.
    """
    plan, results = msgspec.json.decode(argument, type=Plan), WorkloadResults()
    with tempfile.TemporaryDirectory(prefix="vestige-workload-", dir=scratch) as folder:
        try:
            trio.run(_measure, plan, replace(host, home=Path(folder, "home")), gauges, results)
        except VestigeError as error:
            results.failure = str(error)
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = sum(resource.getrusage(who).ru_maxrss for who in whose)
    results.peak_bytes = peak if sys.platform == "darwin" else peak * 1024
    draft = Path(f"{plan.results}.draft")
    draft.write_bytes(msgspec.json.encode(results))
    draft.replace(plan.results)


async def _measure(
    plan: Plan, host: Host, gauges: Callable[[], Gauges], results: WorkloadResults
) -> None:
    """Time a cold start, then run each phase, filling in `results`."""
    async with open_engine(host) as engine:
        results.cold["engine ready"] = time.time() - plan.asked_at
        await engine.ask(UseProfile(plan.profile, anyway=True))  # a trial would be timed too
        user = _SimulatedUser(engine, host)
        await user.type(user.month[0])
        results.cold["first entry read"] = time.time() - plan.asked_at
        await user.speak()
        await user.erase_diary()
        user.latencies.clear()
        for phase in Phase:
            samples = results.samples[phase] = []
            with unwrapping_groups():
                async with trio.open_nursery() as nursery:
                    await nursery.start(_keep_sampling, samples, gauges, plan)
                    results.entries[phase] = await user.spend(phase, plan.seconds)
                    nursery.cancel_scope.cancel()
            samples.append(_sample(gauges, plan))
        results.latencies = user.latencies


class _SimulatedUser:
    """Makes one entry at a time, and waits for each as the app would."""

    def __init__(self, engine: Engine, host: Host) -> None:
        self._engine, self._today = engine, host.now().date()
        self.month = demo.month(self._today)
        self.latencies = defaultdict[str, list[float]](list)

    async def spend(self, phase: Phase, seconds: float) -> int:
        """Make entries in whole rounds until the time is up, and return how many were made.

        The diary is erased after each round. The idle phase only sleeps.
        """
        if phase is Phase.IDLE:
            await trio.sleep(seconds)
            return 0
        made, deadline = 0, trio.current_time() + seconds
        while not made or trio.current_time() < deadline:
            if phase is Phase.TYPED:
                for call in self.month:
                    await self.type(call)
            else:
                for _ in range(TAKES_A_ROUND):
                    await self.speak()
            made += await self.erase_diary()
        return made

    async def type(self, call: AddText) -> None:
        """Add a typed entry, and record how long its saving, each lens and its reading took."""

        async def time_lenses() -> None:
            async for event in events:
                if isinstance(event, LensFinished):
                    self._record_latency(f"{event.lens} lens", began)

        with self._engine.events() as events, unwrapping_groups():
            async with trio.open_nursery() as nursery:
                began = time.perf_counter()
                nursery.start_soon(time_lenses)
                entry = await self._engine.ask(call)
                self._record_latency("saved", began)
                await self._read(entry.id)
                self._record_latency("read", began)
                nursery.cancel_scope.cancel()

    async def speak(self) -> None:
        """Add the demo clip, record how long its transcript took, and wait for its reading."""
        began = time.perf_counter()
        recording = await self._engine.ask(demo.spoken(self._today))
        if not (entry := await self._engine.ask(AwaitTranscript(recording))):
            raise ModelTrouble("workload.unheard")
        self._record_latency("foreground", began)
        await self._read(entry.id)

    async def erase_diary(self) -> int:
        """Wait for the search vectors, erase the diary, and return how many entries it had."""
        await self._engine.ask(CatchUp())
        return await self._engine.ask(Erase())

    async def _read(self, entry: str) -> None:
        """Wait for an entry's reading, and raise ModelTrouble if it failed."""
        read = await self._engine.ask(AwaitReading(entry))
        if read.status is not Status.DONE:
            raise ModelTrouble("workload.unread", error=read.last_error)

    def _record_latency(self, what: str, began: float) -> None:
        """Record the time since `began` as one latency of `what`."""
        self.latencies[what].append(time.perf_counter() - began)


async def _keep_sampling(
    samples: list[UsageSample],
    gauges: Callable[[], Gauges],
    plan: Plan,
    task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
) -> None:
    """Append a UsageSample at once, and then at regular intervals until cancelled."""
    samples.append(_sample(gauges, plan))
    task_status.started()
    while True:
        await trio.sleep(min(max(plan.seconds / SAMPLES_A_PHASE, 1), 60))
        samples.append(_sample(gauges, plan))


def _sample(gauges: Callable[[], Gauges], plan: Plan) -> UsageSample:
    """Measure the elapsed time, CPU time and gauges now."""
    return UsageSample(time.time() - plan.asked_at, _cpu_seconds(), gauges())


def _cpu_seconds() -> float:
    """Return the CPU time used by this process and its children, living ones included."""
    ticks = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _, parent, *fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                ticks += int(fields[9]) + int(fields[10])  # user and system time
    return sum(os.times()[:4]) + ticks / os.sysconf("SC_CLK_TCK")


def _computer_gauges() -> Gauges:
    """Return gauges with the hottest sensor's temperature, where Linux shows any."""
    readings = []
    for sensor in Path("/sys/class/thermal").glob("thermal_zone*/temp"):
        with suppress(OSError):
            readings.append(int(sensor.read_text()) / 1000)
    return Gauges(celsius=max(readings, default=None))


if __name__ == "__main__":
    run(sys.argv[1], this_computer(), _computer_gauges)
