"""The life of the engine as a service: it listens on a private socket, and outlives the app."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path

import trio

from vestige.api.captures import EndTake
from vestige.core.errors import VestigeError, unwrapping_groups
from vestige.engine import Engine
from vestige.remote import frames
from vestige.remote.connecting import listening
from vestige.remote.lifetime import LINGER_SECONDS, PendingWork, ServiceLifetime
from vestige.remote.server import reset_watchdog, serve


async def run_service(
    opening: AbstractAsyncContextManager[Engine],
    address: Path,
    show: Callable[[PendingWork], None] = lambda _: None,
) -> None:
    """Serve whichever app connects, until there is no work left and no app is in use.

    If the engine raises a VestigeError, wait a while for one app to connect, and tell it why.
    """
    with listening(address) as listener:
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
