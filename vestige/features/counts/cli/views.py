"""How counts look in the terminal."""

import datetime as dt
from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from vestige.cli import entry_views
from vestige.cli.entry_views import EXCERPT, short_id, when
from vestige.cli.terminal import dotted, one_line, text
from vestige.core.reading.readings import Label
from vestige.features.counts.api import Surroundings
from vestige.features.counts.rules.census import (
    Census,
    CountRow,
    Doubt,
    PairRow,
    PhraseRow,
    RowTally,
    SequenceRow,
)
from vestige.features.counts.rules.drain import SLOT
from vestige.features.counts.rules.remarks import entries_and_days
from vestige.wording import amount, say

BARS = "▁▂▃▄▅▆▇█"
IDS_SHOWN = 3


def census(found: Census, today: dt.date) -> RenderableType:
    """Render a count, with two lines to a row: what was counted, then how often."""
    blocks: list[RenderableType] = []
    for row in found.rows:
        heading, detail = _row_lines(row, found.weeks, today)
        blocks += [heading, Padding(detail, (0, 0, 0, 2))]
    return Group(*blocks)


def surroundings(found: Surroundings, today: dt.date) -> RenderableType:
    """Render an entry in full, between excerpts of its neighbours."""
    blocks: list[RenderableType] = []
    for entry in (*found.before, found.entry, *found.after):
        heading = dotted(entry_views.heading(entry, today), *_annotations(entry.annotations))
        if entry is found.entry:
            blocks += [Text("› ", "voice") + heading, Padding(text(entry.text), (0, 0, 1, 2))]
        else:
            blocks.append(Padding(Group(heading, _excerpt(entry.text, "faint")), (0, 0, 1, 2)))
    return Group(*blocks)


def _row_lines(row: CountRow, weeks: Sequence[dt.date], today: dt.date) -> tuple[Text, Text]:
    """Render one row of any count as a heading and a line of detail."""
    match row:
        case PairRow():
            tag = text(row.tag) if row.tag else text(say("counts.no_tag"), "faint")
            return dotted(_label(row.label), tag), _tally_line(row.tally, weeks)
        case PhraseRow():
            shape = _excerpt(row.shape, "bold")
            shape.highlight_words([SLOT], "not bold dim")
            example = [_excerpt(f"“{row.example}”", "quote")] if SLOT in row.shape else []
            return shape, Text("\n").join([*example, _tally_line(row.tally, weeks)])
        case SequenceRow():
            order = Text(" → ", "faint").join(map(_label, row.labels))
            return order, dotted(text(amount(row.days, "day")), _ids(row.entries, len(row.labels)))
        case Doubt():
            why = ", ".join(say(f"counts.reasons.{reason}") for reason in row.reasons)
            earlier = row.earlier and say("counts.cli.earlier", id=short_id(row.earlier).plain)
            label = _label(row.label) if row.label else Text()
            heading = dotted(
                short_id(row.id),
                label,
                text(when(row.moment, today)),
                *_annotations(row.annotations),
            )
            doubt = dotted(text(f"{row.confidence}: {why}", "note"), text(earlier or "", "faint"))
            return heading, Text("\n").join((_excerpt(row.text), doubt))


def _tally_line(tally: RowTally, weeks: Sequence[dt.date]) -> Text:
    """Render a row's size and some of its entries' ids, after weekly bars if it has a trend."""
    parts = [text(entries_and_days(tally)), _ids(tally.entries, IDS_SHOWN)]
    if trend := tally.trend:
        counts = [trend.weeks.get(week, 0) for week in weeks]
        bars = "".join(BARS[(n * len(BARS) - 1) // max(counts)] if n else "·" for n in counts)
        growth = say("counts.growth", earlier=trend.earlier, later=trend.later)
        parts.insert(0, Text(bars, "voice") + Text(f"  {growth}", "default"))
    return dotted(*parts)


def _ids(ids: Sequence[str], most: int) -> Text:
    """Render the first few entries' short ids, and how many more there are."""
    rest = (
        [text(say("counts.cli.more_entries", count=len(ids) - most), "faint")] if ids[most:] else []
    )
    return Text(" ").join([*map(short_id, ids[:most]), *rest])


def _annotations(annotations: Mapping[str, str]) -> list[Text]:
    """Render each annotation as "kind: label"."""
    return [text(f"{kind}: {one_line(label)}", "note") for kind, label in annotations.items()]


def _label(label: Label) -> Text:
    """Render a label's name in its colour."""
    return text(label.shown, label)


def _excerpt(words: str, style: str = "") -> Text:
    """Render the start of a text on one line."""
    return Text(one_line(words[:EXCERPT]) + ("…" if words[EXCERPT:] else ""), style)
