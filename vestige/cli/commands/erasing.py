"""The commands that delete. Both ask first."""

import sys

import click

from vestige.api.entries import GetEntry
from vestige.api.erasure import Delete, Erase, IsScrubDue
from vestige.api.exchange import RenewKeptExport
from vestige.api.waiting import GetQueue
from vestige.cli.session import Session, engine_command
from vestige.cli.terminal import print_hint, text
from vestige.core.errors import Refused
from vestige.engine import Engine
from vestige.wording import amount, say

yes_option = click.option("--yes", "-y", is_flag=True, help="Don't ask.")


@click.command()
@click.argument("entry", metavar="ID")
@yes_option
@engine_command()
async def delete(session: Session, engine: Engine, entry: str, yes: bool) -> None:
    """Delete an entry, leaving none of its words on the disk."""
    doomed = await engine.ask(GetEntry(entry))
    if not yes:
        require_yes(say("erasure.ask_entry"), about=f"{doomed.moment.date}  {doomed.text[:200]}")
    await engine.ask(Delete(doomed.id))
    session.print_result(dict, lambda: text(say("erasure.deleted")))
    await mention_unscrubbed(engine)


@click.command()
@click.option("--delete-export", is_flag=True, help="Delete the kept export too.")
@yes_option
@engine_command()
async def erase(session: Session, engine: Engine, delete_export: bool, yes: bool) -> None:
    """Erase every entry, pattern and recording. The kept export is left whole."""
    kept = await engine.ask(RenewKeptExport())
    fate = "deleted" if delete_export else "behind" if kept and kept.stale else "left"
    if not yes:
        count = (await engine.ask(GetQueue())).entries
        about = say(f"erasure.export.before.{fate}", path=kept.path) if kept else ""
        require_yes(f"{about} {say('erasure.ask_all', entries=amount(count, 'entry'))}".strip())
    lines = [say("erasure.erased", entries=amount(await engine.ask(Erase(delete_export)), "entry"))]
    if kept:
        lines.append(say(f"erasure.export.after.{fate}", path=kept.path))
    left = {"export_left": kept.path} if kept and not delete_export else {}
    session.print_result(lambda: left, lambda: text("\n".join(lines)))
    for other in kept.others if kept else ():
        print_hint(say("exports.cli.other", path=other), "note")
    await mention_unscrubbed(engine)


async def mention_unscrubbed(engine: Engine) -> None:
    """Warn if deleted words are still on the disk, because wiping them couldn't finish."""
    if await engine.ask(IsScrubDue()):
        print_hint(say("erasure.words_remain"), "note")


def require_yes(question: str, about: str = "", page: str = "erasure") -> None:
    """Read an answer from standard input, and raise Refused unless it is "y" or "yes".

    The question is shown only at a terminal. `page` is the section of the wording that has the
    `declined` and `needs_yes` lines.
    """
    if sys.stdin.isatty():
        print_hint(f"{about} — {question} [y/N]".removeprefix(" — "), "bold")
    answer = sys.stdin.readline()
    if answer.strip().lower() not in ("y", "yes"):
        raise Refused(f"{page}.{'declined' if answer else 'needs_yes'}")


COMMANDS = [delete, erase]
