"""Labels that come in the same order within a local day, with or without others between them."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence

from vestige.core.errors import Refused
from vestige.core.reading.readings import Label
from vestige.core.settings import parse_choice
from vestige.features.counts.rules.census import (
    Census,
    CountOptions,
    CountRow,
    EntryToCount,
    LeftOut,
    SequenceRow,
)
from vestige.features.counts.rules.prefixspan import frequent_subsequences

LENGTHS = range(2, 7)


class _DayLabels:
    """The labels of one day's entries in order, with the entries' ids."""

    def __init__(self) -> None:
        self.labels: list[Label] = []
        self.ids: list[str] = []

    def entries_in_order(self, labels: Sequence[Label]) -> list[str]:
        """Return the ids of the earliest entries that have these labels in this order, if any."""
        at = -1
        try:
            return [self.ids[at := self.labels.index(label, at + 1)] for label in labels]
        except ValueError:
            return []


def parse_order(names: Sequence[str]) -> tuple[Label, ...]:
    """Parse the names of a sequence of two to six labels, or of none. Refuse any other number."""
    if names and len(names) not in LENGTHS:
        raise Refused("counts.errors.bad_order", least=LENGTHS[0], most=LENGTHS[-1])
    return tuple(parse_choice(Label, name) for name in names)


def count_sequences(entries: Sequence[EntryToCount], asked: CountOptions) -> Census:
    """Count the days on which two to six labels came in one order, even with others between.

    It lists each order seen on `min_support` days or more, or only the one in `asked.labels`.
    Entries with no label or no time of day are left out.
    """
    by_date, left_out = defaultdict[dt.date, _DayLabels](_DayLabels), Counter[LeftOut]()
    for entry in entries:
        if (label := entry.reading.label.counted) is None:
            left_out[LeftOut.UNLABELLED] += 1
        elif entry.moment.at is None:
            left_out[LeftOut.UNTIMED] += 1
        else:
            by_date[entry.moment.date].labels.append(label)
            by_date[entry.moment.date].ids.append(entry.id)
    days = [by_date[date] for date in sorted(by_date)]
    rows, total = (_one_sequence if asked.labels else _all_sequences)(days, asked)
    return Census(rows, total, len(entries), dict(left_out))


def _all_sequences(days: Sequence[_DayLabels], asked: CountOptions) -> tuple[list[CountRow], int]:
    """Return a page of all the frequent sequences, the commonest first, and their total."""
    found = frequent_subsequences([day.labels for day in days], asked.min_support, LENGTHS[-1])
    found = [each for each in found if len(each[0]) in LENGTHS]
    found.sort(key=lambda each: (-each[1], -len(each[0])))
    rows: list[CountRow] = [
        SequenceRow(labels, support, days[latest].entries_in_order(labels))
        for labels, support, latest in found[asked.page]
    ]
    return rows, len(found)


def _one_sequence(days: Sequence[_DayLabels], asked: CountOptions) -> tuple[list[CountRow], int]:
    """Return the row for the sequence that was asked for, if it is frequent, and the total."""
    shown = [ids for day in reversed(days) if (ids := day.entries_in_order(asked.labels))]
    row = SequenceRow(asked.labels, len(shown), [entry for ids in shown for entry in ids])
    rows: list[CountRow] = [row] if len(shown) >= asked.min_support else []
    return rows[asked.page], len(rows)
