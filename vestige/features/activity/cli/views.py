"""Stretches, a day's timeline and modes: in the terminal, and as the JSON that scripts rely on."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import structs
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.cli.entry_views import day, heading
from vestige.cli.terminal import console, dotted, grid, one_line, text
from vestige.core.entries import Entry
from vestige.features.activity.api import DayTimeline, ListedMode
from vestige.features.activity.rules import context
from vestige.features.activity.rules.context import StretchView, format_duration
from vestige.features.activity.rules.modes import ModeKind, ModeState
from vestige.wording import say

CONTENTS_SHOWN = 3
MARGIN = len("  09:00–10:30")
COLOURS = {
    ModeKind.DEEP_FOCUS: "blue",
    ModeKind.MEETINGS: "red",
    ModeKind.MESSAGES: "yellow",
    ModeKind.BROWSING: "green",
    ModeKind.SWITCHING: "magenta",
}


def stretch_json(stretch: StretchView) -> dict[str, Any]:
    """Return a stretch as JSON for scripts. Keys may be added here, and never renamed."""
    return {
        "start": stretch.start.isoformat(),
        "end": stretch.end.isoformat(),
        "seconds": stretch.seconds,
        "work_type": stretch.work,
        "mode": stretch.mode,
        "mode_name": stretch.mode_name,
        "noise": stretch.noise,
        "contents": [structs.asdict(content) for content in stretch.contents],
    }


def stretch_before(stretch: StretchView | None) -> Iterator[RenderableType]:
    """Yield the lines that show the stretch before an entry, if there is one."""
    if stretch:
        lines = Group(dotted(_title(stretch), _hours(stretch)), _contents(stretch))
        yield Padding(grid((text(say("activity.cli.before"), "faint"), lines)), (1, 0, 0, 2))


def print_stretches(found: Sequence[StretchView], today: dt.date) -> None:
    """Print a line for each stretch, under its day. There may be thousands, so none is laid out."""
    for date, same_day in groupby(found, lambda stretch: stretch.start.date()):
        lines = [text(day(date, today), "bold")]
        for stretch in same_day:
            main = Text(one_line(stretch.contents[0].name) if stretch.contents else "", "faint")
            line = Text.assemble("  ", _hours(stretch), "  ", _title(stretch), "  ", main)
            lines.append(_fitted(line))
        console().print(*lines, sep="\n", soft_wrap=True)


def timeline(shown: DayTimeline, today: dt.date) -> RenderableType:
    """Render a day's stretches and entries in order of time."""
    lines: list[Text] = []
    total = text(say("activity.cli.at_computer", time=format_duration(shown.seconds)), "faint")
    for item in context.interleaved(shown.stretches, shown.entries):
        lines += _entry_line(item, today) if isinstance(item, Entry) else _stretch_lines(item)
    return Group(dotted(text(day(shown.date, today), "bold"), total), Text(), *map(_fitted, lines))


def modes(listed: Sequence[ListedMode], today: dt.date) -> RenderableType:
    """Render the modes as a table of names, ids and states."""

    def row(mode: ListedMode) -> tuple[Text, ...]:
        last = mode.last_seen and day(mode.last_seen.date(), today)
        seen = text(
            say("activity.cli.samples", count=mode.samples, day=last) if last else "", "faint"
        )
        now = text(say("activity.cli.now") if mode.current else "", "voice")
        state = text(mode.state, "" if mode.state is ModeState.ACTIVE else "faint")
        name = text(mode.name, f"bold {COLOURS[mode.kind]}")
        return name, text(mode.id, "faint"), dotted(state, seen, now)

    return grid(*map(row, listed))


def _stretch_lines(stretch: StretchView) -> Iterator[Text]:
    """Yield a stretch's two lines in a timeline."""
    bar = text("┃ ", "faint" if stretch.noise else COLOURS[stretch.kind])
    yield Text.assemble("  ", _hours(stretch), " ", bar, _title(stretch))
    yield Text.assemble(" " * MARGIN, " ", bar, _contents(stretch))


def _entry_line(entry: Entry, today: dt.date) -> Iterator[Text]:
    """Yield an entry's line in a timeline."""
    clock = f"{entry.moment.at:%H:%M}" if entry.moment.at else ""
    label, *_, short_id = heading(entry, today).split(" · ")
    named = dotted(short_id) if entry.safety_message else dotted(label, short_id)
    words = Text(f"“{one_line(entry.text[:200])}”", "quote")
    yield Text.assemble(clock.rjust(MARGIN), text(" ● ", "voice"), dotted(named, words))


def _title(stretch: StretchView) -> Text:
    """Render a stretch's heading and length, and whether it is noise."""
    name = text(
        context.stretch_heading(stretch),
        "faint" if stretch.noise else f"bold {COLOURS[stretch.kind]}",
    )
    noise = text(say("activity.cli.noise") if stretch.noise else "", "note")
    return dotted(name, text(format_duration(stretch.seconds)), noise)


def _hours(stretch: StretchView) -> Text:
    """Render a stretch's start and end times."""
    return text(f"{stretch.start:%H:%M}–{stretch.end:%H:%M}")


def _contents(stretch: StretchView) -> Text:
    """Render the documents or sites that had most of a stretch's time."""
    return dotted(
        *(
            Text(one_line(content.name)) + text(f" {format_duration(content.seconds)}", "faint")
            for content in stretch.contents[:CONTENTS_SHOWN]
        )
    )


def _fitted(line: Text) -> Text:
    """Cut a line to the terminal's width."""
    line.truncate(console().width, overflow="ellipsis")
    return line
