"""The commands that list patterns and move them through their lifecycle."""

from functools import partial

import click

from vestige.api.patterns import GetPattern, ListPatterns, MovePattern, Undo
from vestige.cli import pattern_views
from vestige.cli.pattern_shapes import pattern_json
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import hint
from vestige.core.patterns.detection import Pattern
from vestige.core.patterns.lifecycle import Move
from vestige.engine import Engine
from vestige.wording import say


@click.command()
@click.argument("pattern", metavar="[ID]", required=False)
@click.option(
    "--all", "everything", is_flag=True, help="Add the other states, and what could be chance."
)
@engine_command()
async def patterns(session: Session, engine: Engine, pattern: str | None, everything: bool) -> None:
    """List what keeps happening, or show one pattern with all its entries."""
    if pattern is None:
        found = await engine.ask(ListPatterns(everything))
    else:
        found = [await engine.ask(GetPattern(pattern))]
    session.give(
        lambda: [pattern_json(sourced.pattern, sourced.quotes) for sourced in found],
        partial(pattern_views.listing, found, session.today),
    )
    if not found:
        hint(say("cli.no_patterns" if everything else "cli.no_active_patterns"))
    await mention_waiting(engine)


def _mover(move: Move, summary: str) -> click.Command:
    @click.command(move.value, help=summary)
    @click.argument("pattern", metavar="ID")
    @engine_command()
    async def command(session: Session, engine: Engine, pattern: str) -> None:
        _give(session, await engine.ask(MovePattern(pattern, move)))
        hint(say("cli.undo"))

    return command


skip = _mover(Move.SKIP, "Hide a pattern for seven days.")
drop = _mover(Move.DROP, "Hide a pattern until you restart it.")
restart = _mover(Move.RESTART, "Bring back a skipped, dropped or closed pattern.")


@click.command()
@engine_command()
async def undo(session: Session, engine: Engine) -> None:
    """Take back the last skip, drop or restart."""
    _give(session, await engine.ask(Undo()))


def _give(session: Session, pattern: Pattern) -> None:
    session.give(
        partial(pattern_json, pattern, []), partial(pattern_views.heading, pattern, session.today)
    )


COMMANDS = [patterns, skip, drop, restart, undo]
