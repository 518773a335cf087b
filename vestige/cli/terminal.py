"""Writing to the terminal. Whatever an entry holds, it is shown as text and never obeyed."""

import io
import json
import re
import sys
from functools import cache
from typing import Any

import click
import msgspec
from rich.console import Console, RenderableType
from rich.segment import Segment, SegmentLines
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from vestige.core.errors import Refused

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
    """Return the one rich console for stdout or stderr, with markup turned off."""
    screen = Console(stderr=stderr, theme=_THEME, markup=False, emoji=False, highlight=False)
    screen.width = min(screen.width, WIDEST) if screen.is_terminal else WIDEST
    return screen


def escape_controls(words: str) -> str:
    """Replace control characters with visible escapes, so that a terminal can't obey them."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], words)


def text(words: str, style: str = "") -> Text:
    """Return words as styled text that is safe to print."""
    return Text(escape_controls(words), style)


def one_line(words: str) -> str:
    """Return words on one line, safe to print."""
    return " ".join(escape_controls(words).split())


def dotted(*parts: Text) -> Text:
    """Join the parts that aren't empty with " · "."""
    return Text(" · ", "faint").join(part for part in parts if part)


def grid(*rows: tuple[RenderableType, ...]) -> Table:
    """Return a table with no borders, whose last column wraps."""
    table = Table.grid(padding=(0, 2))
    for _ in rows[0][:-1] if rows else ():
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def show(view: RenderableType) -> None:
    """Print a view to stdout, with no trailing spaces."""
    screen = console()
    lines = map(_trimmed, screen.render_lines(view, pad=False))
    screen.print(SegmentLines(lines, new_lines=True), crop=False)


def _trimmed(line: list[Segment]) -> list[Segment]:
    """Return a rendered line without the spaces at its end."""
    while line and not line[-1].text.strip():
        line = line[:-1]
    return [*line[:-1], line[-1]._replace(text=line[-1].text.rstrip())] if line else line


def show_json(value: object) -> None:
    """Print a value to stdout as one line of JSON."""
    click.echo(json.dumps(msgspec.to_builtins(value)))


def print_hint(line: str, style: str = "faint") -> None:
    """Print one line to stderr, where it doesn't mix with a command's result."""
    console(stderr=True).print(Text(one_line(line), style), soft_wrap=True)


class _Stdout(io.FileIO):
    """Standard output, on which a failed write raises Refused and so shows no traceback."""

    failed = False

    def write(self, data: Any) -> int:
        """Write bytes, or raise Refused the first time that fails."""
        if self.failed:  # what is still buffered would fail again as Python exits
            return len(data)
        try:
            return super().write(data)
        except BrokenPipeError:  # the reader has had enough, and click ends quietly
            raise
        except OSError as error:
            self.failed = True
            raise Refused("cli.output_failed", reason=error.strerror) from None


def guard_stdout() -> None:
    """Replace `sys.stdout`, which everything prints to, with one whose failures are `Refused`."""
    if isinstance(plain := sys.stdout, io.TextIOWrapper):
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(_Stdout(plain.fileno(), "w", closefd=False)),
            plain.encoding,
            errors="replace",  # a terminal that lacks a glyph shows "?"
            line_buffering=True,
        )
