"""A service's socket: listening on it, finding it, and having the service started."""

import os
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import trio

from vestige.core.errors import Refused

LONGEST_ADDRESS = 103  # macOS's limit; Linux's is 107
RETRY_SECONDS = 0.05
TRIES_PER_START = 20
MAX_TRIES = 400  # counted, not timed, since the app may be paused meanwhile


def address_of(home: Path) -> Path:
    """Return the path of the service's socket for this data folder.

    Beside the data folder, so that a service can still say what is wrong with that.
    """
    address = home.parent / f".{home.name}.socket"
    if len(os.fsencode(address)) > LONGEST_ADDRESS:
        raise Refused("phone.long_address", path=address)
    return address


@asynccontextmanager
async def connect_to_service(
    address: Path, start: Callable[[], None]
) -> AsyncIterator[trio.abc.Stream]:
    """Connect to the engine's service, starting it if need be, and yield the stream.

    `start` is repeated, since it may meet a service that is just ending.
    """
    async with await _connect_with_retries(address, start) as stream:
        yield stream


async def _connect_with_retries(address: Path, start: Callable[[], None]) -> trio.abc.Stream:
    """Try the socket until it accepts, calling `start` now and then. Raise TimeoutError at last."""
    for attempt in range(MAX_TRIES):
        with suppress(FileNotFoundError, ConnectionRefusedError):
            return await trio.open_unix_socket(address)
        if attempt % TRIES_PER_START == 0:
            start()
        await trio.sleep(RETRY_SECONDS)
    raise TimeoutError


@contextmanager
def listening(address: Path) -> Iterator[trio.SocketListener]:
    """Listen on a Unix socket that only this user can open.

    A file, since an abstract socket or a port would be open to every app on the phone.
    """
    address.parent.mkdir(parents=True, exist_ok=True)
    address.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as bound:
        bound.bind(str(address))
        address.chmod(0o600)  # nobody can connect before `listen`
        bound.listen()
        try:
            with trio.socket.from_stdlib_socket(bound) as listening:
                yield trio.SocketListener(listening)
        finally:
            address.unlink(missing_ok=True)
