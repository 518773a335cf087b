"""What passes between the engine and the model's process: one line each way, on a new socket."""

from collections.abc import Callable

import msgspec
import trio
from msgspec import Struct

from vestige.core.reading.readings import KnownPattern, Lens

UNLOADABLE = 3  # the process's exit status
PULSE, PULSE_SECONDS = b" ", 0.5  # sent ahead of a reply, for as long as the model makes progress


class ChildSetup(Struct, frozen=True):
    """What the child process is told as it starts."""

    name: str
    weights: str
    projector: str | None
    cache: str
    idle_seconds: float


class _Request(Struct, frozen=True, tag=True):
    """A request to the child process. Closing its socket cancels it."""


class LoadRequest(_Request, frozen=True):
    """A request that does nothing, and so is answered once the model is loaded."""


class PauseRequest(_Request, frozen=True):
    """A request to pause background decoding until the caller hangs up."""


class ReadRequest(_Request, frozen=True):
    """A request for one lens's reading of a text."""

    lens: Lens
    text: str
    known: tuple[KnownPattern, ...]


class WriteRequest(_Request, frozen=True):
    """A request for one generated line."""

    instructions: str
    material: str
    most_characters: int


class TranscribeRequest(_Request, frozen=True):
    """A request to transcribe a clip."""

    pcm: bytes
    ask: str | None
    urgent: bool


Request = LoadRequest | PauseRequest | ReadRequest | WriteRequest | TranscribeRequest


class ModelReply(Struct, frozen=True):
    """The child's answer to a request, or the error that it met."""

    answer: object = None
    error: str | None = None


async def send(stream: trio.abc.Stream, message: Request | ModelReply) -> None:
    """Write a message as one line of JSON."""
    await stream.send_all(msgspec.json.encode(message) + b"\n")


async def receive(stream: trio.abc.Stream, on_data: Callable[[], None] = lambda: None) -> bytes:
    """Read one line, calling `on_data` as bytes arrive. Raise BrokenResourceError at a hang-up."""
    line = bytearray()
    async for data in stream:
        on_data()
        line += data
        if line.endswith(b"\n"):
            return bytes(line)
    raise trio.BrokenResourceError
