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
from vestige.device.crashes import redacted_traceback
from vestige.remote import frames
from vestige.remote.frames import Wire, packed
from vestige.remote.wire_names import classes_by_name, name_of

PULSE_SECONDS = 1
UNANSWERED_PULSES = 4  # after which the app is taken to be paused
STUCK_SECONDS = 30

log = logging.getLogger(__name__)


class EngineLike(Protocol):
    """What `serve` needs of an engine."""

    async def ask(self, call: Call[Answer]) -> Answer:
        """Run a call and return its result."""

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        """Follow the engine's events until the block ends."""


async def serve(
    engine: EngineLike, stream: trio.abc.Stream, heard: Callable[[], None] = lambda: None
) -> None:
    """Answer calls side by side, and pass on every event, until the app hangs up.

    Calls still running are then cancelled. `heard` is called for each frame from the app.
    """
    wire = Wire[frames.ToEngine](stream, frames.ToEngine)
    running: dict[int, trio.CancelScope] = {}
    news = _EventSender(wire)

    async def reply(ask: frames.Ask) -> None:
        with running[ask.number] as scope:
            outcome = await _run_call(engine, ask)
        del running[ask.number]
        if not scope.cancelled_caught:
            await wire.send(outcome)

    with engine.events() as events:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(news.pulse)
            nursery.start_soon(news.relay, events)
            async for frame in wire:
                heard()
                news.resume()
                if isinstance(frame, frames.Ask):
                    running[frame.number] = trio.CancelScope()
                    nursery.start_soon(reply, frame)
                    await trio.lowlevel.checkpoint()  # calls start in the order they were made
                elif isinstance(frame, frames.CancelCall) and frame.number in running:
                    running[frame.number].cancel()
            nursery.cancel_scope.cancel()


async def reset_watchdog() -> None:
    """Keep resetting an alarm that kills this process if its event loop stops.

    A process that is stuck in native code can't end itself. The alarm does, without Python.
    """
    while True:
        signal.alarm(STUCK_SECONDS)
        await trio.sleep(1)


async def _run_call(engine: EngineLike, ask: frames.Ask) -> frames.WireFrame:
    """Run one call, and return its result or its error as a frame."""
    try:
        call: Call[Any] = msgspec.json.decode(ask.call, type=classes_by_name(Call)[ask.name])
        return frames.Answered(ask.number, packed(await engine.ask(call)))
    except VestigeError as error:
        failure = error
    except Exception as error:
        log.error("%s failed at\n%s", ask.name, redacted_traceback(error))
        failure = Refused("app.engine.fault", error=type(error).__name__)
    return frames.Failed(ask.number, name_of(type(failure)), str(failure))


class _EventSender:
    """Sends events and heartbeats, and holds them back from an app that Android has paused.

    Otherwise 14 s of a take would fill the socket, and leave no room for the take's own answer.
    """

    def __init__(self, wire: Wire[Any]) -> None:
        self._wire = wire
        self._unanswered = 0
        self._paused = trio.lowlevel.ParkingLot()

    async def relay(self, events: trio.abc.ReceiveChannel[Event]) -> None:
        """Send each event to the app."""
        async for event in events:
            await self._send(frames.EventFrame(name_of(type(event)), packed(event)))

    async def pulse(self) -> None:
        """Send a heartbeat every PULSE_SECONDS."""
        while True:
            await self._send(frames.Pulse())
            self._unanswered += 1
            await trio.sleep(PULSE_SECONDS)

    def resume(self) -> None:
        """Start sending again, since the app has been heard from."""
        self._unanswered = 0
        self._paused.unpark_all()

    async def _send(self, frame: frames.WireFrame) -> None:
        """Send a frame, first waiting for the app to wake if it seems paused."""
        if self._unanswered >= UNANSWERED_PULSES:
            await self._paused.park()
        await self._wire.send(frame)
