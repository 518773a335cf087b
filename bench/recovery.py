"""What it costs to keep a store safe, and to recover one.

python -m bench.recovery
"""

import statistics

import click
import trio

from bench.harness import (
    cpu_time_option,
    diary_file,
    examples,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from tests.faults.diary import zero_pages
from tests.scripted import ScriptedProfile
from vestige.api.captures import AddText
from vestige.api.doctor import BackUp
from vestige.api.erasure import Delete
from vestige.api.exchange import Import
from vestige.device.host import Host
from vestige.engine import Duty, open_engine
from vestige.handlers.doctor import diagnose, recover


async def start(host: Host) -> None:
    """Open an engine, and close it again."""
    async with open_engine(host, Duty.NONE, ScriptedProfile()):
        pass


async def costs(host: Host, count: int) -> dict[str, float]:
    """Time the safeguards and a recovery, on a store of `count` entries."""
    async with open_engine(host, Duty.NONE, ScriptedProfile()) as engine:
        await engine.ask(Import(diary_file(host, examples(), count, labelled=True)))
        alone = [await seconds(engine.ask, AddText("Tea")) for _ in range(20)]
        beside = []
        async with trio.open_nursery() as backing_up:
            backing_up.start_soon(engine.ask, BackUp())
            while backing_up.child_tasks:
                beside.append(await seconds(engine.ask, AddText("Tea")))
        timed = {
            "Capture": statistics.median(alone),
            "Capture during a backup": statistics.median(beside),
            "Backup": await seconds(engine.ask, BackUp()),
            "Delete": await seconds(engine.ask, Delete((await engine.ask(AddText("Tea"))).id)),
        }
    timed["Start and stop"] = statistics.median([await seconds(start, host) for _ in range(9)])
    timed["Check"] = await seconds(diagnose, host)
    zero_pages(host.home, 1)
    return timed | {"Recover": await seconds(recover, host)}


@click.command(help=__doc__)
@quick_option
@cpu_time_option
def main(quick: bool) -> None:
    rows = []
    for count in (1_000,) if quick else (1_000, 10_000):
        with throwaway_host() as host:
            timed = trio.run(costs, host, count)
        rows.append([f"{count:,}", *(f"{each * 1000:,.1f}" for each in timed.values())])
    report(["Entries", *(f"{name}, ms" for name in timed)], rows)


if __name__ == "__main__":
    main()
