"""How days and comparisons look in the terminal, and as JSON."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from vestige.api.days import DayComparison, DayList
from vestige.cli.entry_views import day, short_id
from vestige.cli.terminal import dotted, grid, one_line, text
from vestige.core.days.day import Day, DayItem
from vestige.core.days.marks import MarkedDate
from vestige.core.days.medicine import Medicines, medicine_words
from vestige.core.items.chips import chip_words
from vestige.core.items.shapes import item_json
from vestige.core.patterns.across_days.evidence import EvidenceDay
from vestige.core.patterns.links import Sides
from vestige.core.reading.readings import Label
from vestige.wording import amount, say


def day_json(shown: Day) -> dict[str, Any]:
    """Return a day as `--json` prints it."""

    def items(told: Sequence[DayItem]) -> list[dict[str, Any]]:
        return [item_json(each.item) | {"entries": each.entries} for each in told]

    return {
        "date": shown.date,
        "facts": items(shown.facts),
        "episodes": items(shown.episodes),
        "entries": shown.entries,
        "has_entry": shown.has_entry,
    }


def comparison_json(found: DayComparison) -> dict[str, Any]:
    """Return a comparison as `--json` prints it."""
    return {
        "text": found.text,
        "standing": found.standing,
        "with": [found.inside.hits, found.inside.of],
        "without": [found.outside.hits, found.outside.of],
        "entries": found.entries,
    }


def listing(found: DayList, today: dt.date) -> RenderableType:
    """Return a table by date of each day's facts and episodes, marked dates and changes of dose."""
    medicine = medicine_words(found.medicine)
    rows = [(mark.date, text(mark.name, "note")) for mark in found.marks]
    rows += [
        (change.date, text(say("days.cli.dose_change", medicine=medicine, dose=change), "note"))
        for change in found.dose_changes
    ]
    for each in found.days:
        chips = (
            text(chip_words(told.item, each.date), told.item.label or "")
            for told in (*each.facts, *each.episodes)
        )
        rows.append((each.date, dotted(*chips) or text(say("days.cli.nothing_told"), "faint")))
    rows.sort(key=lambda row: row[0])
    return grid(*((text(day(date, today), "faint"), said) for date, said in rows))


def comparison(found: DayComparison, today: dt.date) -> RenderableType:
    """Return a comparison's sentence, whether it could be chance, and its latest days."""
    parts: list[RenderableType] = [text(found.text), text(found.verdict, "faint")]
    if found.key.label and found.days:
        latest = evidence(found.days, found.key.label, found.sides, today)
        parts += [Text(), text(say("days.cli.latest"), "faint"), latest]
    return Group(*parts)


def evidence(
    days: Sequence[EvidenceDay], label: Label, sides: Sides, today: dt.date
) -> RenderableType:
    """Return a table of the days behind a comparison, newest first, with their quotes.

    A day is shown only if it has the label, or has the factor and a quote for it.
    """

    def rows(shown: EvidenceDay) -> Iterator[tuple[Text, ...]]:
        side = text(sides.inside if shown.inside else sides.outside, "faint")
        yield (
            text(day(shown.date, today)),
            dotted(text(label.shown * bool(shown.label), label), side),
        )
        for quote in (*shown.factor, *shown.label):
            words = Text(f"“{one_line(quote.text)}”", "quote") if quote.text else None
            yield Text("  ") + short_id(quote.entry), words or text(say("cli.quiet_quote"), "faint")

    telling = (each for each in reversed(days) if each.label or (each.inside and each.factor))
    return grid(*(row for each in telling for row in rows(each)))


def marks(marked: Sequence[MarkedDate]) -> RenderableType:
    """Return a table of the marked dates and their names."""
    return grid(*((text(f"{mark.date}", "faint"), text(mark.name)) for mark in marked))


def medicines(found: Medicines) -> RenderableType:
    """Return the medicine that findings are about, and on how many days each one was named."""
    if found.main is None:
        return text(say("days.cli.no_medicine"))
    why = say("days.cli.chosen" if found.chosen else "days.cli.most_named")
    named = ((text(amount(n, "day"), "faint"), text(name)) for name, n in found.named.items())
    heading = say("days.cli.medicine", medicine=medicine_words(found.main), why=why)
    return Group(text(heading), grid(*named))
