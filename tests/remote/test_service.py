"""The service and its vigil, over a real socket and on a virtual clock."""

import signal
import stat
from contextlib import asynccontextmanager, nullcontext
from functools import partial

import pytest
import trio
from msgspec.structs import replace

from vestige.api.captures import EndTake, RecordTake
from vestige.api.drafts import GetDraft
from vestige.api.events import LensFinished, Listening, Stage, Stalled
from vestige.api.exchange import RenewKeptExport
from vestige.api.waiting import GetQueue
from vestige.core.entries import QueueStatus
from vestige.core.errors import Refused, StoreTrouble
from vestige.core.reading.readings import Lens
from vestige.remote import frames
from vestige.remote.client import EngineLost, open_remote
from vestige.remote.connecting import address_of, connect_to_service
from vestige.remote.lifetime import INDEXING_SECONDS, LINGER_SECONDS, PendingWork
from vestige.remote.service import run_service
from vestige.remote.wire_names import name_of
from vestige.runtime.channels import Broadcast


class System:
    """Starts one service at a time, as Android does, over an engine whose queue a test sets."""

    def __init__(self, nursery, address):
        self.nursery, self.address, self.broadcast = nursery, address, Broadcast()
        self.events, self.queue = self.broadcast.follow, QueueStatus(0, 0, 0, ())
        self.opening = partial(nullcontext, self)
        self.asked, self.work, self.life, self.starts = [], None, None, 0

    async def ask(self, call):
        if isinstance(call, GetQueue):
            return self.queue
        self.asked.append(call)
        if isinstance(call, RecordTake):
            await trio.sleep_forever()
        return "kept" if isinstance(call, GetDraft) else None

    def start(self):
        if not self.life:
            self.life, self.starts = trio.CancelScope(), self.starts + 1
            self.nursery.start_soon(self._run)

    def app(self):
        return open_remote(partial(connect_to_service, self.address, self.start))

    async def _run(self):
        with self.life:
            await run_service(self.opening(), self.address, partial(setattr, self, "work"))
        self.life = None


@pytest.fixture
def system(nursery, tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "alarm", lambda _: None)
    return System(nursery, address_of(tmp_path / "home"))


async def test_the_socket_is_private_and_goes_with_the_service_once_the_app_has(
    system, autojump_clock
):
    async with system.app() as engine:
        assert await engine.ask(GetDraft()) == "kept"
        assert stat.filemode(system.address.stat().st_mode) == "srw-------"
        await trio.sleep(2 * LINGER_SECONDS)
        assert (system.starts, system.work) == (1, PendingWork())
    await trio.sleep(3)
    assert (system.life, system.address.exists()) == (None, False)
    assert system.asked[-1] == RenewKeptExport()


async def test_reading_outlives_the_app_and_the_next_app_finds_the_same_service(
    system, autojump_clock
):
    system.queue = replace(system.queue, waiting=3)
    for _ in range(2):
        async with system.app() as engine:
            await engine.ask(GetDraft())
        await trio.sleep(2 * LINGER_SECONDS)
    assert (system.starts, system.work) == (1, PendingWork(unread=3))
    system.queue = replace(system.queue, waiting=0)
    await trio.sleep(2)
    assert system.life is None


async def test_an_app_that_android_has_paused_is_waited_for_a_while(system, autojump_clock):
    async with connect_to_service(system.address, system.start):
        await trio.sleep(LINGER_SECONDS - 2)
        assert (bool(system.life), system.work) == (True, PendingWork())
        await trio.sleep(4)
        assert system.life is None


async def test_a_paused_app_finds_its_answer_however_much_news_there_was(system, autojump_clock):
    async def long_take(call, ask=system.ask):
        for _ in range(3000 if isinstance(call, GetDraft) else 0):
            system.broadcast.publish(Listening(0, 0))
            await trio.sleep(0.1)
        return await ask(call)

    system.ask = long_take
    async with connect_to_service(system.address, system.start) as stream:
        wire = frames.Wire(stream, frames.ToApp)
        await wire.send(frames.Ask(0, name_of(GetDraft), frames.packed(GetDraft())))
        await trio.sleep(4 * LINGER_SECONDS)
        assert system.life is None
        assert frames.Answered(0, frames.packed("kept")) in [frame async for frame in wire]


async def test_news_that_was_held_for_a_paused_app_comes_when_it_stirs(system, autojump_clock):
    async with connect_to_service(system.address, system.start) as stream:
        wire = frames.Wire(stream, frames.ToApp)
        await trio.sleep(LINGER_SECONDS / 2)
        system.broadcast.publish(Listening(0, 0))
        await trio.sleep(1)
        await wire.send(frames.Pulse())
        assert frames.EventFrame in [type(frame) async for frame in wire]


async def test_what_waits_for_a_stalled_stage_or_an_idle_indexer_is_not_work(
    system, autojump_clock
):
    system.queue = replace(system.queue, waiting=1, unindexed=1)
    async with system.app() as engine:
        await engine.ask(GetDraft())
        for event, work in [
            (Stalled(Stage.READING, "No models."), PendingWork()),
            (LensFinished(Lens.LITERAL, ()), PendingWork(unread=1)),
        ]:
            system.broadcast.publish(event)
            await trio.sleep(2)
            assert system.work == work
        system.queue = replace(system.queue, waiting=0)
        await trio.sleep(2)
        assert system.work == PendingWork(other=True)
        await trio.sleep(INDEXING_SECONDS)
        assert system.work == PendingWork()


async def test_a_take_ends_and_is_kept_when_its_app_dies(system, autojump_clock):
    async with system.app() as engine, trio.open_nursery() as nursery:
        nursery.start_soon(engine.ask, RecordTake())
        await trio.sleep(2)
        assert system.work.recording
        nursery.cancel_scope.cancel()
    await trio.sleep(1)
    assert EndTake(keep=True) in system.asked


async def test_a_service_that_cannot_open_its_store_says_why_and_can_be_tried_again(
    system, autojump_clock
):
    @asynccontextmanager
    async def broken():
        raise StoreTrouble("errors.relayed", line="The disk is full.")
        yield

    working, system.opening = system.opening, broken
    async with system.app() as engine:
        with pytest.raises(EngineLost, match="The disk is full"):
            await engine.ask(GetDraft())
        system.opening = working
        engine.revive()
        assert await engine.ask(GetDraft()) == "kept"


async def test_a_service_that_never_listens_is_given_up_on(system, autojump_clock):
    system.start = lambda: None
    async with system.app() as engine:
        with pytest.raises(EngineLost, match="several times in a row"):
            await engine.ask(GetDraft())


def test_a_folder_too_deep_for_a_socket_is_refused(tmp_path):
    with pytest.raises(Refused, match="too long a path"):
        address_of(tmp_path / ("deep" * 20))
