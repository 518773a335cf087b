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
    """Wakes an actor when the store holds work. Ringing never blocks, and many rings are one."""

    def __init__(self) -> None:
        self._ring, self._rung = trio.open_memory_channel[None](1)

    def ring(self) -> None:
        """Wake the waiter, now or when it next waits."""
        with suppress(trio.WouldBlock):
            self._ring.send_nowait(None)

    async def wait(self) -> None:
        """Wait until the bell has been rung since the last wait."""
        await self._rung.receive()


class Broadcast:
    """The event stream. A follower that falls behind loses its oldest events, and blocks no one."""

    def __init__(self) -> None:
        self._followers: dict[trio.MemorySendChannel[Event], trio.MemoryReceiveChannel[Event]] = {}

    def publish(self, event: Event) -> None:
        """Send an event to every follower, without waiting."""
        for send, receive in self._followers.items():
            if send.statistics().current_buffer_used == EVENTS_HELD:
                receive.receive_nowait()
            send.send_nowait(event)

    @contextmanager
    def follow(self) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """Yield a channel that receives every event published until the block ends."""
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
        """Run `work` on the call, and send its result or its exception to whoever asked."""
        with replying_with_errors(self):
            self.reply.send_nowait(outcome.Value(await work(self.call)))


@contextmanager
def replying_with_errors(*requests: Request) -> Iterator[None]:
    """Send an exception in the block to these requests as their reply, so the actor carries on."""
    try:
        yield
    except Exception as error:
        for each in requests:
            each.reply.send_nowait(outcome.Error(error))


def already_waiting(inbox: trio.MemoryReceiveChannel[T], most: int) -> Iterator[T]:
    """Yield up to `most` items that are in a channel already, without waiting."""
    with suppress(trio.WouldBlock):
        for _ in range(most):
            yield inbox.receive_nowait()


async def request(inbox: trio.MemorySendChannel[Request], call: Call[T]) -> T:
    """Send a call to an actor's inbox, and return its reply or raise its error."""
    reply, replied = trio.open_memory_channel[outcome.Outcome[T]](1)
    await inbox.send(Request(call, reply))
    return (await replied.receive()).unwrap()
