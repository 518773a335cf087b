"""The command for models."""

import click
from rich.console import RenderableType

from vestige.api.models import ListModels, RemoveModels
from vestige.cli.session import Session, engine_command, fetch_models
from vestige.cli.terminal import grid, text
from vestige.core.errors import Refused
from vestige.core.model_status import MEGABYTE, ModelState, ModelStatus
from vestige.engine import Engine
from vestige.wording import say

PROFILE = "compact"


@click.command()
@click.argument("action", type=click.Choice(["get", "use", "remove"]), required=False)
@click.argument("name", default=PROFILE)
@engine_command()
async def models(session: Session, engine: Engine, action: str | None, name: str) -> None:
    """List the models, or get, use or remove a profile."""
    if name != PROFILE:
        raise Refused("errors.bad_choice", text=name, what="profile", known=PROFILE)
    if action == "get":
        await fetch_models(engine, speech=True, mend=True)
    elif action == "remove":
        await engine.ask(RemoveModels())
    found = await engine.ask(ListModels())
    session.give(
        lambda: {"profile": PROFILE, "folder": str(session.host.models), "models": found},
        lambda: grid(*map(_model_row, found)),
    )


def _model_row(model: ModelStatus) -> tuple[RenderableType, ...]:
    sizes = {"disk": model.disk_bytes // MEGABYTE, "download": model.download_bytes // MEGABYTE}
    state = text(model.state, "fine" if model.state is ModelState.READY else "note")
    return text(model.name), state, text(say(f"cli.models.{model.state}", **sizes), "faint")


COMMANDS = [models]
