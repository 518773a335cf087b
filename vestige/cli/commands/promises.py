"""The commands that list promises, and mark one done or let go."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby

import click
from rich.console import Group, RenderableType
from rich.text import Text

from vestige.api.promises import ListPromises, MarkPromise
from vestige.cli.entry_views import short_id
from vestige.cli.session import Session, engine_command, mention_waiting, unless_subcommand
from vestige.cli.terminal import grid, one_line, print_hint, text
from vestige.core.moments import short_date
from vestige.core.promises.marks import PromiseState
from vestige.core.promises.rows import Promise
from vestige.core.promises.wording import heading, standing, wording
from vestige.engine import Engine
from vestige.wording import say


@click.group(invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Add those that are done or let go.")
@unless_subcommand
async def promises(session: Session, engine: Engine, everything: bool) -> None:
    """List what you said you would do, by person and day."""
    found = await engine.ask(ListPromises(everything))
    session.print_result(lambda: [*map(_json, found)], lambda: _listing(found, session.today))
    if not found:
        print_hint(say("promises.cli.none"))
    await mention_waiting(engine)


def _add_marking_command(name: str, state: PromiseState, summary: str) -> None:
    """Add the subcommand that puts a promise in one state."""

    @promises.command(name, help=summary)
    @click.argument("promise", metavar="ID")
    @engine_command()
    async def command(session: Session, engine: Engine, promise: str) -> None:
        marked = await engine.ask(MarkPromise(promise, state))
        session.print_result(lambda: [_json(marked)], lambda: _listing([marked], session.today))


_add_marking_command("done", PromiseState.DONE, "Mark a promise done.")
_add_marking_command("let-go", PromiseState.LET_GO, "Take a promise off the list, undone.")
_add_marking_command("reopen", PromiseState.OPEN, "Put a promise back on the list.")


def _listing(found: Sequence[Promise], today: dt.date) -> RenderableType:
    """Lay promises out under the names of their people."""
    parts: list[RenderableType] = []
    for _, theirs in groupby(found, key=lambda promise: promise.to):
        first, *rest = theirs
        rows = [(short_id(p.id), Text("\n").join(_lines(p, today))) for p in (first, *rest)]
        parts += [Text(), text(one_line(heading(first)), "bold"), grid(*rows)]
    return Group(*parts[1:])


def _lines(promise: Promise, today: dt.date) -> Iterator[Text]:
    """Yield each mention of a promise, when it is due or was closed, and any sign it was done."""
    for mention in promise.mentions:
        date = short_date(mention.moment.date, today)
        yield text(one_line(wording(promise, mention))) + text(f"  {date}", "faint")
    if stands := standing(promise, today):
        yield text(stands, "voice")
    if kept := promise.fulfilment:
        date, id_ = short_date(kept.date, today), short_id(promise.id).plain
        yield text(one_line(say("promises.cli.later", date=date, quote=kept.quote, id=id_)), "note")


def _json(promise: Promise) -> dict[str, object]:
    """Return a promise as the object that `--json` prints."""
    return {
        "id": promise.id,
        "to": promise.to,
        "topic": promise.topic,
        "due": promise.due,
        "state": promise.state,
        "quotes": [mention.quote for mention in promise.mentions if mention.quote],
        "entries": list(dict.fromkeys(mention.entry for mention in promise.mentions)),
        "dates": [mention.moment.date for mention in promise.mentions],
        "seems_done": promise.fulfilment,
    }


COMMANDS = [promises]
