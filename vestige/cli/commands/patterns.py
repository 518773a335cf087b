"""The commands that list and roast patterns, and move them through their lifecycle."""

from functools import partial

import click

from vestige.api.patterns import (
    GetPattern,
    GetRoast,
    MovePattern,
    PatternSurvey,
    SurveyPatterns,
    Undo,
)
from vestige.cli import pattern_views
from vestige.cli.json_output import pattern_json, roast_json
from vestige.cli.session import Session, engine_command, mention_waiting
from vestige.cli.terminal import print_hint
from vestige.core.entries import Persona
from vestige.core.patterns.lifecycle import Move
from vestige.core.patterns.pattern import Pattern
from vestige.core.settings import parse_choice
from vestige.engine import Engine
from vestige.wording import amount, say

as_of_option = click.option(
    "--as-of", metavar="DATE", help="Look back from this day. Nothing is changed."
)


@click.command()
@click.argument("pattern", metavar="[ID]", required=False)
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Add the other states, the folded, and what could be chance.",
)
@as_of_option
@engine_command()
async def patterns(
    session: Session, engine: Engine, pattern: str | None, everything: bool, as_of: str | None
) -> None:
    """List what keeps happening, or show one pattern with all its entries."""
    survey = None
    if pattern is None:
        survey = await engine.ask(SurveyPatterns(everything, as_of))
        found = survey.patterns
    else:
        found = [await engine.ask(GetPattern(pattern, as_of))]
    session.print_result(
        lambda: [pattern_json(sourced.pattern, sourced.quotes) for sourced in found],
        partial(pattern_views.overview, survey, session.today)
        if survey and not everything
        else partial(pattern_views.listing, found, session.today, survey.folded if survey else {}),
    )
    if survey:
        _mention_the_rest(survey, everything, as_of is not None)
    await mention_waiting(engine)


def _mention_the_rest(survey: PatternSurvey, everything: bool, looking_back: bool) -> None:
    """Say on stderr what the list is as of, what it leaves out, or why it is empty."""
    if looking_back:
        print_hint(say("patterns.list.as_of", day=survey.day))
    if waiting := survey.recorded.unconfirmed:
        print_hint(say("patterns.list.unconfirmed", readings=amount(waiting, "unconfirmed")))
    if not (survey.patterns or survey.offer or (survey.recorded.entries and not everything)):
        print_hint(say("cli.no_patterns" if everything else "cli.no_active_patterns"))
    if survey.crowded_out and not everything:
        print_hint(say("patterns.list.more", count=survey.crowded_out))
    if offer := survey.offer:
        print_hint(
            say("patterns.list.offer", entries=amount(offer.entries, "entry"), day=offer.as_of)
        )


@click.command()
@click.option("--persona", metavar="|".join(Persona), help="The voice for this Roast.")
@click.option("--turn", type=int, metavar="N", help="Another number gives other lines.")
@as_of_option
@engine_command()
async def roast(
    session: Session, engine: Engine, persona: str | None, turn: int | None, as_of: str | None
) -> None:
    """Have the last 30 days held against you."""
    voice = None if persona is None else parse_choice(Persona, persona)
    given = await engine.ask(GetRoast(voice, turn, as_of))
    session.print_result(partial(roast_json, given), partial(pattern_views.roast, given))
    await mention_waiting(engine)


def _move_command(move: Move, summary: str) -> click.Command:
    """Return the command that makes one move on a pattern: skip, drop or restart."""

    @click.command(move.value, help=summary)
    @click.argument("pattern", metavar="ID")
    @engine_command()
    async def command(session: Session, engine: Engine, pattern: str) -> None:
        _print_pattern(session, await engine.ask(MovePattern(pattern, move)))
        print_hint(say("cli.undo"))

    return command


skip = _move_command(Move.SKIP, "Hide a pattern for seven days.")
drop = _move_command(Move.DROP, "Hide a pattern until you restart it.")
restart = _move_command(Move.RESTART, "Bring back a skipped, dropped or closed pattern.")


@click.command()
@engine_command()
async def undo(session: Session, engine: Engine) -> None:
    """Take back the last skip, drop or restart."""
    _print_pattern(session, await engine.ask(Undo()))


def _print_pattern(session: Session, pattern: Pattern) -> None:
    """Print a pattern's heading, or its JSON."""
    session.print_result(
        partial(pattern_json, pattern, []), partial(pattern_views.heading, pattern, session.today)
    )


COMMANDS = [patterns, roast, skip, drop, restart, undo]
