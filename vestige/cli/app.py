"""The command that opens the app, and the simulator's options."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from vestige.cli.session import Session, session_command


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
@click.option("--zoom", type=click.FloatRange(0.5, 4), default=1.0, help="Scale the window.")
@session_command
async def app(
    session: Session, microphone: Path | None, demo: bool, slow: bool, zoom: float
) -> None:
    """Open the app. `vestige` alone does the same."""
    from vestige.remote.parent import spawn
    from vestige.remote.simulator import Simulation
    from vestige.ui.launch import launch

    with ExitStack() as stack:
        home = stack.enter_context(TemporaryDirectory(prefix="vestige-demo-")) if demo else None
        simulation = Simulation(str(microphone) if microphone else None, home, slow)
        await launch(
            partial(spawn, Simulation.__module__, msgspec.json.encode(simulation).decode()), zoom
        )


COMMANDS = [app]
