"""One day: each thing that is known of it, in the words that told it, and its entries."""

import datetime as dt
from collections.abc import Iterator

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.days import ListDays
from vestige.core.days.day import Day, minute_of_day
from vestige.core.items.chips import chip_words
from vestige.core.reading.readings import Item
from vestige.ui import theme
from vestige.ui.charts.day_clock import clock_axis, clock_row
from vestige.ui.phrasing import day, quoted
from vestige.ui.screens.days.mark import MarkScreen
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.evidence import EvidenceScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, LinkRow
from vestige.ui.widgets.layout import Column, Flow, divider
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say


def shown_items(told: Day) -> list[tuple[Item, str]]:
    """Return a day's facts and episodes by the clock, each with its last entry's id.

    Untimed facts come first, and untimed episodes last. An item has a time only if one was stated,
    and not just because its entry has one.
    """
    items = [
        (each.item if each.time_told else replace(each.item, time=None), each.entries[-1])
        for each in (*told.facts, *told.episodes)
    ]

    def place(pair: tuple[Item, str]) -> tuple[bool, int]:
        item = pair[0]
        return item.label is not None and not item.time, minute_of_day(
            item.time
        ) if item.time else -1

    return sorted(items, key=place)


class DayScreen(DatedPage[Day | None]):
    """Lists a day's facts and episodes. Each opens its entry, where it can be corrected."""

    def __init__(self, shell: Shell, date: dt.date) -> None:
        super().__init__(shell, None)
        self._date = date
        self.head(self.back_bar(day(date)))

    async def fetch(self) -> Day | None:
        """Load the day, or return None if nothing is known of it any more."""
        found = await self.ask(ListDays(f"{self._date}", f"{self._date}"))
        return next(iter(found.days), None)

    def draw(self, told: Day | None) -> Iterator[Widget]:
        """Yield the day's clock, a row for each item, and ways to its entries and to mark it."""
        if told is None:
            yield Text(say("app_days.day.unknown"), theme.ASIDE)
            return
        yield Column(clock_axis(), clock_row(told.date, told))
        items = shown_items(told)
        for item, entry in items:
            colour = theme.LABELS[item.label] if item.label else theme.INK
            link = LinkRow(
                self.opening_entry(entry),
                Text(chip_words(item, told.date), theme.CONTROL, colour),
                Text(quoted(item.quote), theme.QUOTE) if item.quote else None,
            )
            link.padding = (0,)
            yield Column(divider(), link, gap=12)
        if not items:
            yield Text(say("app_days.day.no_items"), theme.ASIDE)
        behind = say("app_days.day.entries", day=day(told.date))
        to_entries = self.opening(EvidenceScreen, None, behind, told.entries)
        yield Flow(
            Button(amount(len(told.entries), "entry"), to_entries),
            Button(say("app_days.day.mark"), self.opening(MarkScreen, told.date)),
            gap=theme.GAP,
        )
