"""Days as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from vestige.core.days.day import Day, DayItem
from vestige.core.days.factors import FactFactor, facts_for
from vestige.core.days.marks import MarkedDate
from vestige.core.items.chips import chip_words
from vestige.core.reading.readings import ItemKind, Label

_LABELS = [label for label in Label if label is not Label.BRAIN_DUMP]
_FACTS = (ItemKind.MEAL, ItemKind.EXERCISE, ItemKind.ALCOHOL, ItemKind.CAFFEINE)
_COLUMNS = (
    *("date", "entries", "sleep_hours", "sleep_quality", "dose_taken", "dose_mg", "doses"),
    *_FACTS,
    *(label.replace("-", "_") for label in _LABELS),
    *("episodes", "marks"),
)


def days_csv(days: Iterable[Day], marks: Sequence[MarkedDate]) -> str:
    """Return a heading and a row for each day. What wasn't stated is an empty cell."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_COLUMNS, *(map(_as_text, _row(day, marks)) for day in days)])
    return table.getvalue()


def _row(day: Day, marks: Sequence[MarkedDate]) -> list[object]:
    """Return one day's cells for the table, with None where the diary doesn't say."""

    def of_kind(kind: ItemKind) -> list[DayItem]:
        return [each for each in day.facts if each.item.kind is kind]

    def chips(told: Iterable[DayItem]) -> str:
        return " | ".join(chip_words(each.item, day.date) for each in told)

    def count(label: Label) -> int | None:
        told = sum(each.item.label is label for each in day.episodes)
        return told if told or day.has_entry else None

    sleep = next((each.item for each in of_kind(ItemKind.SLEEP)), None)
    doses = [each.item for each in day.facts if each.of_medicine]
    return [
        f"{day.date}",
        len(day.entries),
        sleep and sleep.hours,
        sleep and sleep.quality,
        int(not facts_for(FactFactor.NO_DOSE, day)) if doses else None,
        sum(dose.mg or 0 for dose in doses if dose.taken is not False) or None,
        *(chips(of_kind(kind)) for kind in (ItemKind.DOSE, *_FACTS)),
        *map(count, _LABELS),
        chips(day.episodes),
        " | ".join(mark.name for mark in marks if mark.date == day.date),
    ]


def _as_text(cell: object) -> object:
    """Make a text cell safe for a spreadsheet, and return any other cell as it is.

    What could start a formula gets an apostrophe before it. Unprintable characters become spaces,
    and semicolons commas, since a spreadsheet that splits on them ignores the cell's quotes.
    """
    if not isinstance(cell, str):
        return cell
    text = "".join(char if char.isprintable() else " " for char in cell).replace(";", ",").strip()
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
