"""The engine's end of the wire."""

import logging
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

import msgspec
import trio

from vestige.api.call import Answer, Call
from vestige.api.events import Event
from vestige.core.errors import Refused, VestigeError
from vestige.device.crashes import without_words
from vestige.remote import frames
from vestige.remote.frames import Wire, packed
from vestige.remote.vocabulary import kinds, name_of

PULSE_SECONDS = 1
STUCK_SECONDS = 30

log = logging.getLogger(__name__)


class Answering(Protocol):
    async def ask(self, call: Call[Answer]) -> Answer: ...

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]: ...


async def serve(
    engine: Answering, stream: trio.abc.Stream, heard: Callable[[], None] = lambda: None
) -> None:
    """Answer calls side by side, and pass on every event, until the app hangs up."""
    wire = Wire[frames.ToEngine](stream, frames.ToEngine)
    running: dict[int, trio.CancelScope] = {}

    async def reply(ask: frames.Ask) -> None:
        with running[ask.number] as scope:
            outcome = await _outcome(engine, ask)
        del running[ask.number]
        if not scope.cancelled_caught:
            await wire.send(outcome)

    with engine.events() as events:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_pulse, wire)
            nursery.start_soon(_relay, events, wire)
            async for frame in wire:
                heard()
                if isinstance(frame, frames.Ask):
                    running[frame.number] = trio.CancelScope()
                    nursery.start_soon(reply, frame)
                    await trio.lowlevel.checkpoint()  # calls start in the order they were made
                elif isinstance(frame, frames.Withdraw) and frame.number in running:
                    running[frame.number].cancel()
            nursery.cancel_scope.cancel()


async def put_off_death() -> None:
    """A process that is stuck in native code can't end itself. The alarm does, without Python."""
    while True:
        signal.alarm(STUCK_SECONDS)
        await trio.sleep(1)


async def _outcome(engine: Answering, ask: frames.Ask) -> frames.Frame:
    try:
        call: Call[Any] = msgspec.json.decode(ask.call, type=kinds(Call)[ask.name])
        return frames.Answered(ask.number, packed(await engine.ask(call)))
    except VestigeError as error:
        failure = error
    except Exception as error:
        log.error("%s failed at\n%s", ask.name, without_words(error))
        failure = Refused("app.engine.fault", error=type(error).__name__)
    return frames.Failed(ask.number, name_of(type(failure)), str(failure))


async def _relay(events: trio.abc.ReceiveChannel[Event], wire: Wire[Any]) -> None:
    async for event in events:
        await wire.send(frames.News(name_of(type(event)), packed(event)))


async def _pulse(wire: Wire[Any]) -> None:
    while True:
        await wire.send(frames.Pulse())
        await trio.sleep(PULSE_SECONDS)
