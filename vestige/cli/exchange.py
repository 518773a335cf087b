"""The command that brings entries in."""

import click

from vestige.api.exchange import Import
from vestige.api.waiting import GetQueue
from vestige.cli.capturing import read_all_waiting
from vestige.cli.session import (
    Session,
    kept,
    session_command,
)
from vestige.cli.terminal import hint, text
from vestige.engine import Duty, open_engine
from vestige.wording import amount, say

SKIPS_LISTED = 20


@click.command("import")
@click.argument("path")
@click.option("--no-read", is_flag=True, help="Store the entries, and leave the reading for later.")
@session_command
async def import_(session: Session, path: str, no_read: bool) -> None:
    """Bring in entries from a JSON Lines file."""
    async with open_engine(session.host, Duty.NONE) as engine:
        report = await engine.ask(Import(path))
        waiting = (await engine.ask(GetQueue())).waiting
    for skipped in report.skipped[:SKIPS_LISTED]:
        hint(say("cli.skipped", where=skipped.where, why=skipped.why), "note")
    added = amount(report.added, "entry")
    if report.unread and not no_read:
        with kept("cli.import_waits", entries=added):
            async with open_engine(session.host) as engine:
                await read_all_waiting(engine)
    summary = say("cli.imported", added=added, had=report.duplicates, skipped=len(report.skipped))
    session.give(lambda: report, lambda: text(summary))
    if waiting and (no_read or not report.unread):
        hint(say("doctor.waiting", entries=amount(waiting, "entry")))


COMMANDS = [import_]
