"""Real processes, killed outright."""

from contextlib import contextmanager

import pytest

from tests.faults.doomed import doomed, stall_in_mid_read
from tests.faults.kills import kill_at_random
from tests.faults.trials import TRIALS
from vestige.api.entries import History, RetryEntry
from vestige.api.waiting import AwaitReading
from vestige.core.entries import Status
from vestige.core.reading.jobs import MAX_INTERRUPTIONS


@pytest.mark.parametrize("work", TRIALS)
def test_nothing_is_lost_or_doubled_by_kills_in_the_middle_of(work, tmp_path):
    kill_at_random(work, kills=2, seed=1, scratch=tmp_path)


@contextmanager
def reading(host, *texts):
    with doomed(stall_in_mid_read, host.home, texts) as (process, told):
        assert told.poll(60) and told.recv()
        yield process


async def test_a_running_engine_takes_over_from_one_that_dies(host, start):
    with reading(host, "crashed") as process:
        async with start() as user:
            [entry] = await user.ask(History())
            assert entry.status is Status.READING
            process.kill()
            assert (await user.ask(AwaitReading(entry.id))).status is Status.DONE


async def test_an_entry_that_keeps_killing_the_process_is_set_aside_until_retried(host, start):
    for n in range(MAX_INTERRUPTIONS):
        with reading(host, *([] if n else ["poison"])):
            pass
    async with start() as user:
        [entry] = await user.ask(History())
        assert (await user.ask(AwaitReading(entry.id))).status is Status.FAILED
        await user.ask(RetryEntry(entry.id))
        assert (await user.ask(AwaitReading(entry.id))).status is Status.DONE
