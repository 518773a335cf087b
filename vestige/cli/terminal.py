"""Writing to the terminal. Whatever an entry holds, it is shown as text and never obeyed."""

import json
import re
from functools import cache

import click
import msgspec
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

WIDEST = 100

_THEME = Theme(
    {
        "faint": "dim",
        "quote": "italic",
        "match": "bold reverse",
        "voice": "cyan",
        "callout": "yellow",
        "alert": "bold red",
        "fine": "green",
        "note": "yellow",
        "broken": "bold red",
        "crashed": "bold red",
        "deep-space": "bold blue",
        "busy-stalling": "bold yellow",
        "nonstop-spiral": "bold magenta",
        "goblin-hours": "bold green",
        "brain-dump": "bold",
    }
)
# Control characters, the marks that reorder a line, and what isn't Unicode at all.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def console(*, stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, theme=_THEME, markup=False, emoji=False, highlight=False)
    screen.width = min(screen.width, WIDEST) if screen.is_terminal else WIDEST
    return screen


def inert(words: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], words)


def text(words: str, style: str = "") -> Text:
    return Text(inert(words), style)


def one_line(words: str) -> str:
    return " ".join(inert(words).split())


def dotted(*parts: Text) -> Text:
    return Text(" · ", "faint").join(part for part in parts if part)


def grid(*rows: tuple[RenderableType, ...]) -> Table:
    """Columns with no rules, in which the last one wraps."""
    table = Table.grid(padding=(0, 2))
    for _ in rows[0][:-1] if rows else ():
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def show(view: RenderableType) -> None:
    screen = console()
    for line in screen.render_lines(view, pad=False):
        trimmed = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        trimmed.rstrip()
        screen.print(trimmed, soft_wrap=True)


def show_json(value: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(value)))


def hint(line: str, style: str = "faint") -> None:
    console(stderr=True).print(Text(one_line(line), style), soft_wrap=True)
