"""The commands that list entries: history and search."""

from collections.abc import Callable, Sequence
from functools import partial

import click

from vestige.api.entries import History
from vestige.api.search import Search
from vestige.cli import entry_views
from vestige.cli.json_output import entry_json
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import print_hint
from vestige.engine import Engine
from vestige.wording import amount, say

SCREENFUL = 20

_FILTERS = (
    click.option("--label", help="Only entries with this label."),
    click.option("--tag", help="Only entries with this tag."),
    click.option("--since", metavar="DATE", help="From this day on."),
    click.option("--until", metavar="DATE", help="Up to and including this day."),
    click.option(
        "--limit",
        type=click.IntRange(0, 10**9),
        metavar="N",
        help=f"At most this many. Without it: {SCREENFUL}, or all with --json.",
    ),
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --label, --tag, --since, --until and --limit to a command."""
    for option in reversed(_FILTERS):
        command = option(command)
    return command


@click.command()
@filter_options
@engine_command()
async def history(session: Session, engine: Engine, limit: int | None, **filters: str) -> None:
    """List entries, newest first."""
    found = await engine.ask(History(**filters, limit=effective_limit(session, limit), offset=0))
    session.print_result(
        lambda: [entry_json(entry) for entry in found],
        partial(entry_views.history, found, session.today),
    )
    _mention_none_or_more(
        session, found, limit, "cli.no_matches" if any(filters.values()) else "cli.no_entries"
    )
    await mention_waiting(engine)


@click.command()
@click.argument("words", nargs=-1, required=True)
@filter_options
@engine_command()
async def search(
    session: Session, engine: Engine, words: tuple[str, ...], limit: int | None, **filters: str
) -> None:
    """Find entries by their words and by meaning, best first."""
    results = await engine.ask(
        Search(" ".join(words), **filters, limit=effective_limit(session, limit))
    )
    session.print_result(
        lambda: [{**entry_json(found.entry), "matches": found.spans} for found in results.found],
        partial(entry_views.results, results.found, session.today),
    )
    _mention_none_or_more(session, results.found, limit, "cli.no_matches")
    if results.words_only:
        print_hint(say("search.words_only", entries=amount(results.words_only, "entry")))


def effective_limit(session: Session, limit: int | None) -> int | None:
    """Return how many to list: `limit` if given, else a screenful, or None (all) for JSON."""
    return SCREENFUL if limit is None and not session.as_json else limit


def _mention_none_or_more(
    session: Session, found: Sequence[object], limit: int | None, if_none: str
) -> None:
    """Say on stderr if nothing was found, or if the list was cut to a screenful."""
    if not found:
        print_hint(say(if_none))
    elif limit is None and len(found) == effective_limit(session, limit):
        print_hint(say("cli.more", shown=len(found)))


COMMANDS = [history, search]
