"""What crosses between an app and its engine: JSON frames, each after its length."""

from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec
import trio
from msgspec import Raw, Struct

LENGTH_BYTES = 4
LONGEST = 1 << 28

_GONE = (trio.BrokenResourceError, trio.ClosedResourceError)

Incoming = TypeVar("Incoming")


class WireFrame(Struct, frozen=True, tag=True):
    """The base class of every message between an app and its engine."""


class Ask(WireFrame, frozen=True):
    """A call, numbered so that its reply can be matched to it."""

    number: int
    name: str
    call: Raw


class CancelCall(WireFrame, frozen=True):
    """Cancels a call, since whoever asked has stopped waiting."""

    number: int


class Answered(WireFrame, frozen=True):
    """The result of a call."""

    number: int
    answer: Raw


class Failed(WireFrame, frozen=True):
    """The error that a call raised: its class's name, and its message."""

    number: int
    kind: str
    line: str


class EventFrame(WireFrame, frozen=True):
    """An event, with its class's name."""

    name: str
    event: Raw


class Pulse(WireFrame, frozen=True):
    """A heartbeat. An app sends none while Android has it paused."""


class CannotStart(WireFrame, frozen=True):
    """The engine can't start, and starting it again won't help."""

    line: str


ToEngine = Ask | CancelCall | Pulse
ToApp = Answered | Failed | EventFrame | Pulse | CannotStart


def packed(value: object) -> Raw:
    """Encode a value as JSON. MessagePack would lose an entry's offset from UTC."""
    return Raw(msgspec.json.encode(value))


class Wire(Generic[Incoming]):
    """Frames over a stream. Iterating ends when the other side has gone, or has sent nonsense."""

    def __init__(self, stream: trio.abc.Stream, incoming: Any) -> None:
        self._stream = stream
        self._decoder: msgspec.json.Decoder[Incoming] = msgspec.json.Decoder(incoming)
        self._turn = trio.StrictFIFOLock()
        self._held = bytearray()

    async def send(self, frame: WireFrame) -> bool:
        """Send one frame.

        False if the other side has gone. A send that is cancelled half way spoils the wire.
        """
        body = msgspec.json.encode(frame)
        async with self._turn:
            with suppress(*_GONE):
                await self._stream.send_all(len(body).to_bytes(LENGTH_BYTES) + body)
                return True
        return False

    def __aiter__(self) -> "Wire[Incoming]":
        return self

    async def __anext__(self) -> Incoming:
        try:
            length = int.from_bytes(await self._take(LENGTH_BYTES))
            if length <= LONGEST:
                return self._decoder.decode(await self._take(length))
        except (EOFError, msgspec.DecodeError, *_GONE):
            pass
        raise StopAsyncIteration

    async def _take(self, count: int) -> bytes:
        """Read exactly `count` bytes, or raise EOFError."""
        while len(self._held) < count:
            if not (more := await self._stream.receive_some()):
                raise EOFError
            self._held += more
        taken = bytes(self._held[:count])
        del self._held[:count]
        return taken
