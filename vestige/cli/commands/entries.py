"""The commands that look at entries and correct them."""

import shlex

import click
from rich.console import Group

from vestige.api.captures import RetryRecording
from vestige.api.entries import (
    AcceptReeval,
    Confirm,
    Edit,
    GetEntry,
    Reevaluate,
    RejectReeval,
    RetryEntry,
)
from vestige.api.waiting import GetQueue
from vestige.cli import entry_views, takes
from vestige.cli.commands.erasing import mention_unscrubbed
from vestige.cli.json_output import entry_json
from vestige.cli.session import Session, engine_command, fetch_models, wait_for_reading
from vestige.cli.terminal import text
from vestige.core.reading.corrections import Correction
from vestige.engine import Duty, Engine
from vestige.features import cli_seams
from vestige.wording import say

entry_argument = click.argument("entry", metavar="ID")


@click.command()
@entry_argument
@engine_command()
async def show(session: Session, engine: Engine, entry: str) -> None:
    """Show one entry, with each lens's reading."""
    found = await engine.ask(GetEntry(entry))
    context = await cli_seams.fetch_context(engine, found)
    session.print_result(
        lambda: entry_json(found) | cli_seams.context_json(context),
        lambda: Group(
            entry_views.with_lenses(found, session.today), *cli_seams.context_view(context)
        ),
    )


@click.command()
@entry_argument
@click.option("--text", "words", metavar="TEXT", help="Replace the text, and read it again.")
@click.option("--at", metavar="WHEN", help="Move the entry to when it happened.")
@click.option("--label", help="The right label.")
@click.option("--tags", metavar="A,B", help="The right tags, all of them.")
@click.option("--tone", metavar="WORD", help="The right tone.")
@click.option("--commitment", metavar="QUOTE", help="The entry's words for what you will do.")
@click.option("--topic", help="The person or thing that the commitment is about.")
@click.option("--quiet/--no-quiet", default=None, help="Never remark on it or quote it.")
@engine_command(Duty.CAPTURES)
async def edit(
    session: Session,
    engine: Engine,
    entry: str,
    words: str | None,
    at: str | None,
    label: str | None,
    tags: str | None,
    tone: str | None,
    commitment: str | None,
    topic: str | None,
    quiet: bool | None,
) -> None:
    """Correct an entry. No later reading overwrites a correction; "" clears a field."""
    names = None if tags is None else tuple(tags.split(","))
    call = Edit(entry, words, at, Correction(label, names, (), tone, commitment, topic, quiet))
    if call == Edit(entry):
        raise click.UsageError(say("cli.nothing_to_edit"))
    edited = await engine.ask(call)
    session.print_entry(edited if words is None else await wait_for_reading(engine, edited))
    await mention_unscrubbed(engine)
    if call.correction != Correction():
        await cli_seams.after_correction(engine)


@click.command()
@entry_argument
@engine_command()
async def confirm(session: Session, engine: Engine, entry: str) -> None:
    """Confirm an entry's candidates, so that patterns count them."""
    session.print_entry(await engine.ask(Confirm(entry)))


@click.command()
@entry_argument
@engine_command(Duty.CAPTURES)
async def retry(session: Session, engine: Engine, entry: str) -> None:
    """Read a failed entry, or transcribe audio that is being held."""
    recordings = (await engine.ask(GetQueue())).recordings
    if entry and any(recording.id.startswith(entry) for recording in recordings):
        recording = await engine.ask(RetryRecording(entry))
        waiting = takes.require_speech(await takes.transcribe(engine, recording))
    else:
        waiting = await engine.ask(RetryEntry(entry))
    session.print_entry(await wait_for_reading(engine, waiting))


@click.command()
@entry_argument
@click.option(
    "--accept/--reject", default=None, help="If the new reading differs, keep it or turn it down."
)
@click.option("--profile", metavar="NAME", help="Read with compact, gemma or a GGUF file.")
@engine_command()
async def reeval(
    session: Session, engine: Engine, entry: str, accept: bool | None, profile: str | None
) -> None:
    """Read an entry again, and show what would change."""
    found = await engine.ask(GetEntry(entry))
    await fetch_models(engine, speech=False, profile=profile)
    again = await engine.ask(Reevaluate(found.id, profile))
    if accept is not None:
        await engine.ask(AcceptReeval(again) if accept else RejectReeval(again))
    outcome = (
        {True: "accepted", False: "rejected", None: "differs"}[accept]
        if again.shown_diff
        else "same"
    )
    words = [entry, "--profile", profile] if profile else [entry]
    line = text(say(f"cli.reeval.{outcome}", id=shlex.join(words)))
    session.print_result(
        lambda: {"same": not again.diff, "diff": again.diff},
        lambda: Group(entry_views.changes(again), line) if again.shown_diff else line,
    )


COMMANDS = [show, edit, confirm, reeval, retry]
