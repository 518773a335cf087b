"""The commands for models, settings and the check-up."""

import click
from rich.console import RenderableType

from vestige.api.upkeep import Examine, GetSettings, Health, ListModels, RemoveModels, SetSetting
from vestige.cli.progress import MEGABYTE
from vestige.cli.session import Session, engine_command, fetch_models
from vestige.cli.terminal import grid, text
from vestige.core.errors import Refused
from vestige.core.model_status import ModelState, ModelStatus
from vestige.core.settings import setting_name, written
from vestige.engine import Engine
from vestige.wording import say

PROFILE = "compact"
MARKS = {Health.FINE: "✓", Health.NOTE: "–", Health.BROKEN: "✗"}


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


@click.command()
@click.argument("key", required=False)
@click.argument("value", required=False)
@engine_command()
async def settings(session: Session, engine: Engine, key: str | None, value: str | None) -> None:
    """Show the settings, or change one."""
    call = GetSettings() if key is None or value is None else SetSetting(key, value)
    values = written(await engine.ask(call))
    if key is not None:
        values = {(name := setting_name(key)): values[name]}
    rows = [
        (text(name), text(str(value).lower(), "bold"), text(say(f"cli.settings.{name}"), "faint"))
        for name, value in values.items()
    ]
    session.give(lambda: values, lambda: grid(*rows) if key is None else rows[0][1])


@click.command()
@engine_command()
async def doctor(session: Session, engine: Engine) -> None:
    """Check the store, the models and the microphone."""
    findings = await engine.ask(Examine())
    rows = [(text(MARKS[f.health], f.health), text(f.part), text(f.detail)) for f in findings]
    session.give(lambda: {"findings": findings}, lambda: grid(*rows))
    for finding in findings:
        if finding.health is Health.BROKEN:
            raise Refused("errors.relayed", line=f"{finding.part}: {finding.detail}")


COMMANDS = [models, settings, doctor]
