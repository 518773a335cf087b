"""The engine's end of the wire."""

import logging
import traceback
from typing import Any

import msgspec
import trio

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.errors import Refused, VestigeError
from vestige.engine import Engine
from vestige.remote import frames
from vestige.remote.frames import Wire, packed
from vestige.remote.vocabulary import kinds, name_of

PULSE_SECONDS = 1

log = logging.getLogger(__name__)


async def serve(engine: Engine, stream: trio.abc.Stream) -> None:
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
                if isinstance(frame, frames.Ask):
                    running[frame.number] = trio.CancelScope()
                    nursery.start_soon(reply, frame)
                    await trio.lowlevel.checkpoint()  # calls start in the order they were made
                elif frame.number in running:
                    running[frame.number].cancel()
            nursery.cancel_scope.cancel()


async def _outcome(engine: Engine, ask: frames.Ask) -> frames.Frame:
    try:
        call: Call[Any] = msgspec.json.decode(ask.call, type=kinds(Call)[ask.name])
        return frames.Answered(ask.number, packed(await engine.ask(call)))
    except VestigeError as error:
        failure = error
    except Exception as error:  # its message may quote an entry, so only its place is logged
        kind, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        log.error("%s failed with %s at\n%s", ask.name, kind, place)
        failure = Refused("app.engine.fault", error=kind)
    return frames.Failed(ask.number, name_of(type(failure)), str(failure))


async def _relay(events: trio.abc.ReceiveChannel[Event], wire: Wire[Any]) -> None:
    async for event in events:
        await wire.send(frames.News(name_of(type(event)), packed(event)))


async def _pulse(wire: Wire[Any]) -> None:
    while True:
        await wire.send(frames.Pulse())
        await trio.sleep(PULSE_SECONDS)
