"""Real processes, killed outright."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from vestige.api.entries import History, RetryEntry
from vestige.api.waiting import AwaitReading, CatchUp, CaughtUp
from vestige.core.entries import Status
from vestige.core.jobs import MAX_INTERRUPTIONS
from vestige.engine import Duty


@contextmanager
def doomed(host, *arguments):
    command = [sys.executable, "-m", "tests.engine.doomed", host.home, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as child:
        try:
            assert child.stdout.readline() == b"now\n"
            yield child.kill
        finally:
            child.kill()


async def test_a_kill_in_mid_read_loses_nothing_and_costs_no_attempt(host, start):
    texts = ["crashed", "tea", "deep-space"]
    with doomed(host, "reading", *texts):
        async with start(Duty.NONE) as user:
            assert Status.READING in {entry.status for entry in await user.ask(History())}
    async with start(Duty.NONE) as user:
        assert {entry.status for entry in await user.ask(History())} == {Status.WAITING}
    async with start() as user:
        await user.ask(CatchUp())
        read = [(entry.text, entry.status, entry.attempts) for entry in await user.ask(History())]
    assert read == [(text, Status.DONE, 1) for text in reversed(texts)]
    assert not list(host.home.glob("running/*"))


async def test_a_running_engine_takes_over_from_one_that_dies(host, start):
    with doomed(host, "reading", "crashed") as kill:
        async with start() as user:
            [entry] = await user.ask(History())
            kill()
            assert (await user.ask(AwaitReading(entry.id))).status is Status.DONE


async def test_a_kill_in_mid_take_keeps_what_was_said(host, start):
    with doomed(host, "recording", "half a thought"):
        pass
    async with start() as user:
        assert await user.ask(CatchUp()) == CaughtUp(read=1, failed=0)
        assert [entry.text for entry in await user.ask(History())] == ["half a thought"]
    assert not list(host.home.glob("audio/*"))


async def test_an_entry_that_keeps_killing_the_process_is_set_aside_until_retried(host, start):
    for n in range(MAX_INTERRUPTIONS):
        with doomed(host, "reading", *([] if n else ["poison"])):
            pass
    async with start() as user:
        [entry] = await user.ask(History())
        assert (await user.ask(AwaitReading(entry.id))).status is Status.FAILED
        await user.ask(RetryEntry(entry.id))
        assert (await user.ask(AwaitReading(entry.id))).status is Status.DONE
