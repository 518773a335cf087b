"""The app's end of the wire: the Engine's own `ask` and `events`, across restarts."""

import itertools
import math
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from typing import Any

import msgspec
import trio

from vestige.api.call import Answer, Call
from vestige.api.events import Event
from vestige.core.errors import Refused, VestigeError, unwrapping_groups
from vestige.remote import frames
from vestige.remote.frames import Wire, packed
from vestige.remote.wire_names import answer_type, classes_by_name, name_of
from vestige.runtime.channels import Broadcast
from vestige.wording import say

Connect = Callable[[], AbstractAsyncContextManager[trio.abc.Stream]]
Reply = frames.Answered | frames.Failed

HUNG_SECONDS = 20
RESTARTS = 5  # enough for an entry that kills the engine every time to be set aside first
RESTART_SECONDS = 180


class EngineLost(VestigeError):
    """The engine went away. A call that was under way may or may not have been carried out."""


class Connected(Event, frozen=True):
    """An engine has started. Any news from before it may have been missed."""


class GaveUp(Event, frozen=True):
    """No engine runs, and none is started until `revive`."""

    reason: str


class RemoteEngine:
    """Stands in for an Engine that runs in another process, and restarts it when it is lost."""

    def __init__(self, connect: Connect) -> None:
        self._connect = connect
        self._events = Broadcast()
        self._numbers = itertools.count()
        self._to_outbox, self._outbox = trio.open_memory_channel[frames.ToEngine](math.inf)
        self._waiting: dict[int, trio.MemorySendChannel[Reply]] = {}
        self._unsent: frames.ToEngine | None = None
        self._sent: set[int] = set()
        self._silent_seconds = 0
        self._given_up: str | None = None
        self._revived = trio.Event()

    async def ask(self, call: Call[Answer]) -> Answer:
        """Send a call to the engine and return its result, as `Engine.ask` does.

        A call waits for an engine that is starting, and is never sent to a second one. It raises
        EngineLost if the engine goes away before answering, or after a `GaveUp`.
        """
        if self._given_up:
            raise EngineLost("errors.relayed", line=self._given_up)
        try:
            ask = frames.Ask(next(self._numbers), name_of(type(call)), packed(call))
        except UnicodeEncodeError:
            raise Refused("errors.not_unicode") from None
        self._waiting[ask.number], replies = trio.open_memory_channel[Reply](1)
        self._to_outbox.send_nowait(ask)
        try:
            reply = await replies.receive()
        finally:
            if self._waiting.pop(ask.number, None):
                self._to_outbox.send_nowait(frames.CancelCall(ask.number))
            self._sent.discard(ask.number)
        if isinstance(reply, frames.Failed):
            raise classes_by_name(VestigeError).get(reply.kind, Refused)(
                "errors.relayed", line=reply.line
            )
        answer: Answer = msgspec.json.decode(reply.answer, type=answer_type(type(call)))
        return answer

    def events(self) -> AbstractContextManager[trio.abc.ReceiveChannel[Event]]:
        """Follow the engine's events, with `Connected` and `GaveUp` among them."""
        return self._events.follow()

    def revive(self) -> None:
        """Try to start the engine again after a `GaveUp`."""
        self._given_up = None
        self._revived.set()

    async def keep_connected(self) -> None:
        """Keep an engine running. On giving up, fail all waiting calls and wait for `revive`."""
        while True:
            self._given_up = await self._restart_within_limit()
            self._revived = trio.Event()
            self._fail(set(self._waiting), self._given_up)
            self._events.publish(GaveUp(self._given_up))
            await self._revived.wait()

    async def _restart_within_limit(self) -> str:
        """Stay connected, reconnecting after each loss, and return the reason on giving up.

        It gives up after too many recent losses, or when the engine says that it can't start. Each
        loss fails the calls that were under way.
        """
        losses: list[float] = []
        while len(losses) <= RESTARTS:
            try:
                async with self._connect() as stream:
                    if unable := await self._exchange_frames(Wire(stream, frames.ToApp)):
                        return unable.line
                    self._fail(self._sent, say("app.engine.restarted"))
            except OSError:  # it couldn't be started
                await trio.sleep(1)
            now = trio.current_time()
            losses = [when for when in losses if when > now - RESTART_SECONDS] + [now]
        return say("app.engine.keeps_stopping")

    async def _exchange_frames(self, wire: Wire[frames.ToApp]) -> frames.CannotStart | None:
        """Exchange frames until the connection ends. Return any refusal to start."""
        unable, greeted = None, False
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._cancel_if_hung, nursery.cancel_scope)
            async for frame in wire:
                self._silent_seconds = 0
                match frame:
                    case frames.Pulse() if not greeted:
                        greeted = True
                        nursery.start_soon(self._send_calls, wire)
                        self._events.publish(Connected())
                    case frames.Pulse():
                        self._to_outbox.send_nowait(frame)
                    case frames.Answered() | frames.Failed():
                        self._deliver(frame)
                    case frames.EventFrame(name, event):
                        self._events.publish(
                            msgspec.json.decode(event, type=classes_by_name(Event)[name])
                        )
                    case frames.CannotStart():
                        unable = frame
                        break
            nursery.cancel_scope.cancel()
        return unable

    async def _send_calls(self, wire: Wire[Any]) -> None:
        """Send queued frames. One that an engine never got is kept for the next engine."""
        while True:
            frame = self._unsent = self._unsent or await self._outbox.receive()
            withdrawn = isinstance(frame, frames.Ask) and frame.number not in self._waiting
            if not withdrawn and not await wire.send(frame):
                return
            self._unsent = None
            if isinstance(frame, frames.Ask) and frame.number in self._waiting:
                self._sent.add(frame.number)

    async def _cancel_if_hung(self, conversation: trio.CancelScope) -> None:
        """End the connection once the engine has been silent for HUNG_SECONDS.

        Seconds are counted, not timed, so that a pause of the app isn't blamed on the engine.
        """
        self._silent_seconds = 0
        while self._silent_seconds < HUNG_SECONDS:
            await trio.sleep(1)
            self._silent_seconds += 1
        conversation.cancel()

    def _deliver(self, reply: Reply) -> None:
        """Hand a reply to the `ask` that waits for it, if it still does."""
        if asker := self._waiting.pop(reply.number, None):
            asker.send_nowait(reply)

    def _fail(self, numbers: set[int], line: str) -> None:
        """Make these waiting calls raise EngineLost with this message."""
        for number in numbers:
            self._deliver(frames.Failed(number, name_of(EngineLost), line))


@asynccontextmanager
async def open_remote(connect: Connect) -> AsyncIterator[RemoteEngine]:
    """Yield a RemoteEngine that stays connected until the block ends.

    `connect` starts or finds an engine, and gives the stream to it, each time one is needed.
    """
    engine = RemoteEngine(connect)
    with unwrapping_groups():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(engine.keep_connected)
            yield engine
            nursery.cancel_scope.cancel()
