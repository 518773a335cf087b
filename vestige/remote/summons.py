"""Finding the engine's service, and having it started if it isn't there."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from vestige.core.errors import Refused

LONGEST_ADDRESS = 103  # macOS's limit; Linux's is 107
KNOCK_SECONDS = 0.05
KNOCKS_A_START = 20
KNOCKS = 400  # counted, not timed, since the app may be paused meanwhile


def address_of(home: Path) -> Path:
    """Beside the data folder, so that a service can still say what is wrong with that."""
    address = home.parent / f".{home.name}.socket"
    if len(os.fsencode(address)) > LONGEST_ADDRESS:
        raise Refused("phone.long_address", path=address)
    return address


@asynccontextmanager
async def summon(address: Path, start: Callable[[], None]) -> AsyncIterator[trio.abc.Stream]:
    """The stream to a service. `start` is repeated, since it may meet one that is just ending."""
    async with await _knock(address, start) as stream:
        yield stream


async def _knock(address: Path, start: Callable[[], None]) -> trio.abc.Stream:
    for knock in range(KNOCKS):
        with suppress(FileNotFoundError, ConnectionRefusedError):
            return await trio.open_unix_socket(address)
        if knock % KNOCKS_A_START == 0:
            start()
        await trio.sleep(KNOCK_SECONDS)
    raise TimeoutError
