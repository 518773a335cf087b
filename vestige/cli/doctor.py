"""The command for the check-up."""

import click

from vestige.api.doctor import Examine, Health
from vestige.cli.session import Session, engine_command
from vestige.cli.terminal import grid, text
from vestige.core.errors import Refused
from vestige.engine import Engine

MARKS = {Health.FINE: "✓", Health.NOTE: "–", Health.BROKEN: "✗"}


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


COMMANDS = [doctor]
