"""What passes between the engine and the model's process: one line each way, on a new socket."""

from collections.abc import Callable

import msgspec
import trio
from msgspec import Struct

from vestige.core.reading import Known, Lens

UNLOADABLE = 3  # the process's exit status
PULSE, PULSE_SECONDS = b" ", 0.5  # sent ahead of a reply, for as long as the model makes progress


class Setup(Struct, frozen=True):
    name: str
    weights: str
    projector: str | None
    cache: str
    idle_seconds: float


class _Request(Struct, frozen=True, tag=True):
    """Hanging up cancels it."""


class Load(_Request, frozen=True):
    pass


class Hold(_Request, frozen=True):
    """Leave the cores to Whisper, until the caller hangs up."""


class Read(_Request, frozen=True):
    lens: Lens
    text: str
    known: tuple[Known, ...]


class Write(_Request, frozen=True):
    instructions: str
    material: str
    most_characters: int
    urgent: bool


class Hear(_Request, frozen=True):
    pcm: bytes
    ask: str | None
    urgent: bool


Request = Load | Hold | Read | Write | Hear


class Reply(Struct, frozen=True):
    answer: object = None
    error: str | None = None


async def send(stream: trio.abc.Stream, message: Request | Reply) -> None:
    await stream.send_all(msgspec.json.encode(message) + b"\n")


async def receive(stream: trio.abc.Stream, stirred: Callable[[], None] = lambda: None) -> bytes:
    """Raises BrokenResourceError if the other end has gone."""
    line = bytearray()
    async for data in stream:
        stirred()
        line += data
        if line.endswith(b"\n"):
            return bytes(line)
    raise trio.BrokenResourceError
