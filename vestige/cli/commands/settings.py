"""The command for settings."""

import click

from vestige.api.upkeep import GetSettings, SetSetting
from vestige.cli.session import Session, engine_command
from vestige.cli.terminal import grid, text
from vestige.core.settings import setting_name, settings_as_text
from vestige.engine import Engine
from vestige.wording import say


@click.command()
@click.argument("key", required=False)
@click.argument("value", required=False)
@engine_command()
async def settings(session: Session, engine: Engine, key: str | None, value: str | None) -> None:
    """Show the settings, or change one."""
    call = GetSettings() if key is None or value is None else SetSetting(key, value)
    values = settings_as_text(await engine.ask(call))
    if key is not None:
        values = {(name := setting_name(key)): values[name]}
    rows = [
        (text(name), text(str(value).lower(), "bold"), text(say(f"cli.settings.{name}"), "faint"))
        for name, value in values.items()
    ]
    session.print_result(lambda: values, lambda: grid(*rows) if key is None else rows[0][1])


COMMANDS = [settings]
