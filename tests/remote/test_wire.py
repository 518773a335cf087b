"""The client against the real server, over streams in memory and on a virtual clock."""

from contextlib import asynccontextmanager

import msgspec
import pytest
import trio
import trio.testing

from tests.scripted import ScriptedProfile
from vestige.api.call import Call
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.api.events import Event, Listening
from vestige.core.errors import Refused, StoreTrouble
from vestige.core.reading.readings import Lens
from vestige.remote import frames
from vestige.remote.client import HUNG_SECONDS, RESTARTS, Connected, EngineLost, GaveUp, open_remote
from vestige.remote.server import serve
from vestige.remote.simulator import Slowed
from vestige.remote.wire_names import answer_type, classes_by_name
from vestige.runtime.channels import Broadcast


class Service:
    """Starts a server for each connection, over an engine that does as `answer` says."""

    def __init__(self):
        self.broadcast, self.asked, self.starts = Broadcast(), [], 0
        self.events = self.broadcast.follow
        self.serve = serve

    async def answer(self, call):
        return "kept" if isinstance(call, GetDraft) else None

    async def ask(self, call):
        self.asked.append(call)
        return await self.answer(call)

    @asynccontextmanager
    async def connect(self):
        self.starts += 1
        ours, self.stream = trio.testing.memory_stream_pair()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.serve, self, self.stream)
            yield ours
            nursery.cancel_scope.cancel()


@pytest.fixture
def service():
    return Service()


@pytest.fixture
async def engine(service):
    async with open_remote(service.connect) as engine:
        yield engine


async def next_of(kind, events):
    async for event in events:
        if isinstance(event, kind):
            return event
    return None


def test_every_call_answer_and_event_of_the_api_can_be_decoded():
    calls = [kind for kind in classes_by_name(Call).values() if kind is not Call]
    assert KeepDraft in calls
    for kind in [*calls, *map(answer_type, calls), *classes_by_name(Event).values()]:
        msgspec.json.Decoder(kind)


async def test_frames_arrive_whole_however_the_stream_cuts_them():
    near, far = trio.testing.memory_stream_pair()
    sent = [frames.CannotStart("é" * 300), frames.Pulse()]
    whole = trio.testing.MemorySendStream()
    for frame in sent:
        await frames.Wire(whole, frames.ToEngine).send(frame)

    async def dribble():
        for byte in whole.get_data_nowait() + b"\0\0\0\3not a frame":
            await near.send_all(bytes([byte]))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(dribble)
        assert [frame async for frame in frames.Wire(far, frames.ToApp)] == sent


async def test_an_error_crosses_as_its_kind_and_its_line(engine, service):
    async def full(call):
        raise StoreTrouble("errors.store.full")

    service.answer = full
    with pytest.raises(StoreTrouble, match="The disk is full"):
        await engine.ask(GetDraft())


async def test_a_fault_is_reported_without_its_message_which_may_quote(engine, service, caplog):
    async def fault(call):
        raise ValueError(call.text)

    service.answer = fault
    with pytest.raises(Refused, match="ValueError") as refusal:
        await engine.ask(KeepDraft("private"))
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text + str(refusal.value)


async def test_text_that_is_not_unicode_is_refused_before_it_is_sent(engine):
    with pytest.raises(Refused, match="UTF-8"):
        await engine.ask(KeepDraft("\ud800"))


async def test_a_slow_call_holds_up_no_other_and_ends_when_its_asker_leaves(
    engine, service, autojump_clock
):
    ended, quick = trio.Event(), service.answer

    async def answer(call):
        if isinstance(call, GetDraft):
            return await quick(call)
        try:
            return await trio.sleep_forever()
        finally:
            ended.set()

    service.answer = answer
    async with trio.open_nursery() as nursery:
        nursery.start_soon(engine.ask, KeepDraft("slow"))
        await trio.sleep(10 * HUNG_SECONDS)
        assert await engine.ask(GetDraft()) == "kept"
        nursery.cancel_scope.cancel()
    with trio.fail_after(1):
        await ended.wait()
    assert service.starts == 1


async def test_a_call_cut_off_by_a_crash_fails_and_is_not_sent_again(engine, service):
    async def crash(call):
        await service.stream.aclose()

    service.answer = crash
    with engine.events() as events:
        with pytest.raises(EngineLost, match="had to restart"):
            await engine.ask(KeepDraft("once"))
        del service.answer
        assert await engine.ask(GetDraft()) == "kept"
        service.broadcast.publish(Listening(0.5, 12))
        assert await next_of(Listening, events) == Listening(0.5, 12)
    assert service.asked == [KeepDraft("once"), GetDraft()]


async def test_an_engine_that_falls_silent_is_replaced(service, autojump_clock):
    async def hang(_, stream):
        service.serve = serve
        await frames.Wire(stream, frames.ToEngine).send(frames.Pulse())

    service.serve = hang
    async with open_remote(service.connect) as engine:
        with pytest.raises(EngineLost):
            await engine.ask(GetDraft())
        assert await engine.ask(GetDraft()) == "kept"
    assert service.starts == 2


async def test_restarts_have_a_limit_until_the_user_asks_for_more(service, autojump_clock):
    service.serve = lambda _, stream: stream.aclose()
    async with open_remote(service.connect) as engine:
        with engine.events() as events:
            with pytest.raises(EngineLost, match="several times"):
                await engine.ask(GetDraft())
            assert await next_of(GaveUp, events)
            assert service.starts == RESTARTS + 1
            service.serve = serve
            engine.revive()
            assert await next_of(Connected, events)
            await trio.sleep(1)
    assert service.asked == []


async def test_a_call_that_an_ended_engine_never_got_goes_to_the_next(
    service, engine, nursery, autojump_clock
):
    """As on coming back to the phone's app, whose loop hasn't yet seen the socket close."""

    async def seen_to_close(stream):
        await trio.sleep(1)
        await stream.aclose()

    await engine.ask(GetDraft())
    service.stream.receive_stream.close()
    nursery.start_soon(seen_to_close, service.stream)
    await engine.ask(KeepDraft("once"))
    assert (service.starts, service.asked) == (2, [GetDraft(), KeepDraft("once")])


async def test_slowed_lenses_take_a_phones_time_but_a_follow_up_does_not_wait(autojump_clock):
    async def speech():
        yield b"crashed"

    slowed = Slowed(ScriptedProfile())
    text = (await slowed.transcribe(speech())).text
    await slowed.read(Lens.INFERENTIAL, [text])
    assert trio.current_time() == 0
    await slowed.read(Lens.INFERENTIAL, [text])
    assert 30 <= trio.current_time() <= 90
