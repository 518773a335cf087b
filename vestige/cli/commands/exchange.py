"""The commands that bring entries in and take them out."""

from collections import defaultdict
from typing import TypeVar

import click
import trio

from vestige.api.call import Call
from vestige.api.exchange import (
    Exchanging,
    Export,
    GetLastImport,
    Import,
    KeepExport,
    RenewKeptExport,
    ReviewImport,
    UndoImport,
)
from vestige.api.waiting import GetQueue
from vestige.cli.commands.capturing import read_all_waiting
from vestige.cli.commands.erasing import mention_unscrubbed, require_yes, yes_option
from vestige.cli.keeping import keeping_current
from vestige.cli.progress import ProgressLine
from vestige.cli.session import Session, if_stopped, saying_input_is_saved, session_command
from vestige.cli.terminal import print_hint, text
from vestige.core.errors import Refused, unwrapping_groups
from vestige.core.imports import MAX_SKIPPED, ImportReport, PastImport
from vestige.engine import Duty, Engine, open_engine
from vestige.wording import amount, say

T = TypeVar("T")

REASONS_LISTED = 20
ALIKE_LISTED = 3


@click.command("import")
@click.argument("path", required=False)
@click.option("--no-read", is_flag=True, help="Store the entries, and leave the reading for later.")
@click.option("--bring-back", is_flag=True, help="Also import entries that you have deleted.")
@click.option("--undo", is_flag=True, help="Take the last import back. Asks first.")
@yes_option
@session_command
async def import_(
    session: Session, path: str | None, no_read: bool, bring_back: bool, undo: bool, yes: bool
) -> None:
    """Bring in a diary, or restore an export.

    PATH is a file, folder or zip: Day One, jrnl, Daylio CSV, Markdown daily notes, Google Keep,
    voice memos, JSON Lines, or an export of Vestige or of Vestige for Android.
    """
    if bool(path) == undo:
        raise click.UsageError(say("imports.cli.path_or_undo"))
    async with open_engine(session.host, Duty.NONE) as engine, keeping_current(engine):
        if not path:
            return await _undo_import(session, engine, yes)
        with if_stopped("imports.cli.stopped"):
            report = await _with_progress(engine, Import(path, bring_back))
        try:
            if (report.unread or report.recordings) and not no_read:
                with saying_input_is_saved(
                    "cli.import_waits", entries=amount(report.added, "entry")
                ):
                    async with open_engine(session.host) as reader:
                        await read_all_waiting(reader)
                report = await engine.ask(ReviewImport(report))
        finally:
            _print_skipped(report)
        added, skipped = amount(report.added, "entry"), report.skipped_count
        summary = say("cli.imported", added=added, had=report.duplicates, skipped=skipped)
        session.print_result(
            lambda: report, lambda: text(f"{', '.join(report.formats)}: {summary}")
        )
        queue = await engine.ask(GetQueue())
        if queue.waiting:
            print_hint(say("doctor.waiting", entries=amount(queue.waiting, "entry")))
        if queue.recordings:
            waiting = amount(len(queue.recordings), "recording")
            print_hint(say("imports.cli.audio_waits", recordings=waiting))
    return None


def _print_skipped(report: ImportReport) -> None:
    """Print to stderr what an import skipped and why, and its notes."""
    places = defaultdict(list)
    for skipped in report.skipped:
        places[skipped.why].append(skipped.where)
    for why, alike in list(places.items())[:REASONS_LISTED]:
        if len(alike) > ALIKE_LISTED:
            line = say("imports.cli.skipped_alike", where=alike[0], more=len(alike) - 1, why=why)
        else:
            line = say("cli.skipped", where="; ".join(alike), why=why)
        print_hint(line, "note")
    if len(places) > REASONS_LISTED or report.more_skipped:
        print_hint(say("imports.cli.more_skipped", count=report.skipped_count, limit=MAX_SKIPPED))
    if report.deleted:
        print_hint(say("imports.cli.bring_back"))
    for note in report.notes:
        print_hint(note)


async def _undo_import(session: Session, engine: Engine, yes: bool) -> None:
    """Take the last import back, asking first unless `yes`."""
    last = await engine.ask(GetLastImport())
    if last and not yes:
        total = amount((await engine.ask(GetQueue())).entries, "entry")
        print_hint(_describe("would_undo", last, count=last.entries, total=total), "")
        require_yes(say("imports.cli.ask_undo"))
    undone = await engine.ask(UndoImport())
    session.print_result(lambda: undone, lambda: text(_describe("undone", undone)))
    if undone.export_left:
        print_hint(say("imports.cli.export_left", path=undone.export_left), "note")
    await mention_unscrubbed(engine)
    if not undone.entries and (earlier := await engine.ask(GetLastImport())):
        print_hint(say("imports.cli.earlier", entries=amount(earlier.entries, "entry")))


def _describe(key: str, past: PastImport, **slots: object) -> str:
    """Word a past import's time and counts, in the line that `key` names."""
    return say(
        f"imports.cli.{key}",
        when=f"{past.at:%Y-%m-%d %H:%M}",
        entries=amount(past.entries, "entry"),
        recordings=amount(past.recordings, "recording"),
        **slots,
    )


@click.command()
@click.argument("path", metavar="[FILE.zip]", required=False)
@click.option("--force", is_flag=True, help="Replace FILE.zip if it exists.")
@click.option("--keep", metavar="FOLDER|off", help="Keep a current export in this folder.")
@click.option("--renew", is_flag=True, help="Bring the kept export up to date now.")
@session_command
async def export(
    session: Session, path: str | None, force: bool, keep: str | None, renew: bool
) -> None:
    """Write the whole diary to a zip that `vestige import` restores."""
    if bool(path) + bool(keep) + renew != 1:
        raise click.UsageError(say("exports.cli.one_thing"))
    async with open_engine(session.host, Duty.NONE) as engine:
        if path:
            with if_stopped("exports.cli.stopped"):
                report = await _with_progress(engine, Export(path, force))
            entries = amount(report.entries, "entry")
            summary = say("exports.cli.exported", entries=entries, path=report.path)
            session.print_result(dict, lambda: text(summary))
            if report.recordings:
                print_hint(
                    say("exports.cli.no_audio", recordings=amount(report.recordings, "recording"))
                )
            return
        call = RenewKeptExport() if renew else KeepExport(None if keep == "off" else keep)
        with if_stopped("exports.cli.stopped"):
            now = await engine.ask(call)
    if now and now.trouble:
        raise Refused("errors.relayed", line=now.trouble)
    summary = say("exports.cli.keeping", path=now.path) if now else say("exports.cli.not_keeping")
    session.print_result(lambda: now or {}, lambda: text(summary))
    for other in now.others if now else ():
        print_hint(say("exports.cli.other", path=other), "note")


async def _with_progress(engine: Engine, call: Call[T]) -> T:
    """Make an import or export call with a progress bar, and return its answer."""

    async def draw() -> None:
        async for event in events:
            if isinstance(event, Exchanging):
                count = f"{event.done}/{event.total}"
                bar.update(say(f"imports.cli.{event.step}"), event.done, event.total, count)

    with engine.events() as events, ProgressLine() as bar, unwrapping_groups():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(draw)
            answer = await engine.ask(call)
            nursery.cancel_scope.cancel()
    return answer


COMMANDS = [import_, export]
