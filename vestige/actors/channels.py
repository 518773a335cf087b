"""Three small shapes of bounded channel: a bell, a broadcast and an inbox that replies."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import outcome
import trio
from msgspec import Struct, field

from vestige.api.call import Call
from vestige.api.events import Event

T = TypeVar("T")

EVENTS_HELD = 256


class Bell:
    """Says that the store holds work. Ringing never blocks, and many rings are one."""

    def __init__(self) -> None:
        self._ring, self._rung = trio.open_memory_channel[None](1)

    def ring(self) -> None:
        with suppress(trio.WouldBlock):
            self._ring.send_nowait(None)

    async def wait(self) -> None:
        await self._rung.receive()


class Broadcast:
    """The event stream. A follower that falls behind loses its oldest events, and blocks no one."""

    def __init__(self) -> None:
        self._followers: dict[trio.MemorySendChannel[Event], trio.MemoryReceiveChannel[Event]] = {}

    def publish(self, event: Event) -> None:
        for send, receive in self._followers.items():
            if send.statistics().current_buffer_used == EVENTS_HELD:
                receive.receive_nowait()
            send.send_nowait(event)

    @contextmanager
    def follow(self) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        send, receive = trio.open_memory_channel[Event](EVENTS_HELD)
        self._followers[send] = receive
        try:
            yield receive
        finally:
            del self._followers[send]


class Request(Struct, frozen=True):
    """A call on its way to an actor, with the channel that its answer comes back on."""

    call: Call[Any]
    reply: trio.MemorySendChannel[outcome.Outcome[Any]]
    made: float = field(default_factory=trio.current_time)

    async def answer(self, work: Callable[[Any], Awaitable[object]]) -> None:
        with failing(self):
            self.reply.send_nowait(outcome.Value(await work(self.call)))


@contextmanager
def failing(*requests: Request) -> Iterator[None]:
    """A failure in the block goes to whoever asked, and the actor carries on."""
    try:
        yield
    except Exception as error:
        for each in requests:
            each.reply.send_nowait(outcome.Error(error))


def already_waiting(inbox: trio.MemoryReceiveChannel[T], most: int) -> Iterator[T]:
    with suppress(trio.WouldBlock):
        for _ in range(most):
            yield inbox.receive_nowait()


async def request(inbox: trio.MemorySendChannel[Request], call: Call[T]) -> T:
    reply, replied = trio.open_memory_channel[outcome.Outcome[T]](1)
    await inbox.send(Request(call, reply))
    return (await replied.receive()).unwrap()
