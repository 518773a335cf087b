"""How patterns look in the terminal."""

import datetime as dt
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.api.patterns import Sourced
from vestige.cli.entry_views import day, short_id, when
from vestige.cli.terminal import dotted, grid, one_line, text
from vestige.core.patterns.detection import Pattern, Standing
from vestige.core.patterns.lifecycle import State
from vestige.core.patterns.quotes import Quote
from vestige.wording import say


def listing(patterns: Sequence[Sourced], today: dt.date) -> RenderableType:
    blocks = [part for sourced in patterns for part in (Text(), with_quotes(sourced, today))]
    return Group(*blocks[1:])


def with_quotes(sourced: Sourced, today: dt.date) -> RenderableType:
    quotes = [_quote(quote, today) for quote in sourced.quotes]
    body = Group(text(sourced.pattern.text), *([grid(*quotes)] if quotes else []))
    return Group(heading(sourced.pattern, today), Padding(body, (0, 0, 0, 2)))


def heading(pattern: Pattern, today: dt.date) -> Text:
    life, remarks = pattern.life, []
    if life.state is not State.ACTIVE:
        until = life.skipped_until and day(life.skipped_until.astimezone().date(), today)
        remarks.append(text(say(f"cli.states.{life.state}", until=until), "note"))
    if pattern.standing is Standing.COULD_BE_CHANCE:
        remarks.append(text(say("cli.could_be_chance"), "faint"))
    title = text(pattern.title, pattern.signature.key.label or "bold")
    return dotted(title, *remarks, short_id(pattern.id))


def _quote(quote: Quote, today: dt.date) -> tuple[Text, ...]:
    words = Text(f"“{one_line(quote.text)}”", "quote") if quote.text else None
    said = words or text(say("cli.quiet_quote"), "faint")
    return short_id(quote.entry), text(when(quote.moment, today), "faint"), said
