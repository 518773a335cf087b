"""The life of the engine as a service: it listens on a private socket, and outlives the app."""

import socket
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from functools import partial
from pathlib import Path

import trio

from vestige.api.captures import EndTake
from vestige.core.errors import VestigeError, unwrapping_groups
from vestige.engine import Engine
from vestige.remote import frames
from vestige.remote.lifetime import LINGER_SECONDS, PendingWork, ServiceLifetime
from vestige.remote.server import reset_watchdog, serve


async def run_service(
    opening: AbstractAsyncContextManager[Engine],
    address: Path,
    show: Callable[[PendingWork], None] = lambda _: None,
) -> None:
    """Serve whichever app connects, until there is no work left and no app is in use."""
    with _listening(address) as listener:
        try:
            with unwrapping_groups():
                async with opening as engine, trio.open_nursery() as nursery:
                    lifetime = ServiceLifetime(engine)
                    nursery.start_soon(reset_watchdog)
                    nursery.start_soon(
                        trio.serve_listeners, partial(_serve_app, lifetime), [listener]
                    )
                    await lifetime.keep(show)
                    nursery.cancel_scope.cancel()
        except VestigeError as error:
            show(PendingWork())
            with trio.move_on_after(LINGER_SECONDS):
                async with await listener.accept() as stream:
                    await frames.Wire(stream, frames.ToEngine).send(frames.CannotStart(str(error)))


async def _serve_app(lifetime: ServiceLifetime, stream: trio.abc.Stream) -> None:
    """Serve one app's connection, and stop any take once it hangs up."""
    with lifetime.visit():
        await serve(lifetime, stream, lifetime.linger)
        await lifetime.ask(EndTake())  # nobody is left to stop the microphone


@contextmanager
def _listening(address: Path) -> Iterator[trio.SocketListener]:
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
