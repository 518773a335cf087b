"""The command that opens the app, and the simulator's options."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from vestige.api.lock import SetLock
from vestige.cli.session import Session, session_command
from vestige.core.lock import Lock
from vestige.engine import Duty, open_engine
from vestige.wording import say


@click.command()
@click.option(
    "--microphone",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="Play this audio file in place of the microphone.",
)
@click.option("--demo", is_flag=True, help="Open a sample month, in a folder that is thrown away.")
@click.option(
    "--slow", is_flag=True, help="Slow each lens to 30-90 s, as a large model on a phone."
)
@click.option(
    "--split",
    is_flag=True,
    help="Run the engine as a service that outlives the app, as a phone does.",
)
@click.option("--remove-lock", is_flag=True, help="Take the app lock off, if its PIN is forgotten.")
@click.option("--zoom", type=click.FloatRange(0.5, 4), default=1.0, help="Scale the window.")
@session_command
async def app(
    session: Session,
    microphone: Path | None,
    demo: bool,
    slow: bool,
    split: bool,
    remove_lock: bool,
    zoom: float,
) -> None:
    """Open the app. `vestige` alone does the same."""
    from vestige.remote.connecting import address_of, connect_to_service
    from vestige.remote.parent import DetachedService, spawn
    from vestige.remote.simulator import Simulation
    from vestige.ui.launch import launch

    if demo and split:
        raise click.UsageError(say("phone.split_demo"))
    if remove_lock:
        async with open_engine(session.host, Duty.NONE) as engine:
            await engine.ask(SetLock(Lock.OFF))
    with ExitStack() as stack:
        home = stack.enter_context(TemporaryDirectory(prefix="vestige-demo-")) if demo else None
        simulation = Simulation(str(microphone) if microphone else None, home, slow)
        command = Simulation.__module__, msgspec.json.encode(simulation).decode()
        connect = partial(spawn, *command)
        if split:
            address = address_of(session.host.home)
            connect = partial(connect_to_service, address, DetachedService(address, *command).start)
        await launch(connect, zoom)


COMMANDS = [app]
