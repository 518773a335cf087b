"""When entries are made, by weekday and hour, for one label at a time."""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.patterns import GetWeekMap
from vestige.core.moments import short_date
from vestige.core.patterns.charts import WeekMap
from vestige.core.reading.readings import Label
from vestige.ui import theme
from vestige.ui.charts.hours import entries_in, hour_map, with_label
from vestige.ui.phrasing import dotted
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.evidence import EvidenceScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Action, Chip, Chips
from vestige.ui.widgets.layout import Column
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say


class WeekScreen(DatedPage[tuple[WeekMap, Label | None]]):
    """Shows a chart of entries by weekday and hour, for all labels or for one."""

    def __init__(self, shell: Shell, then: dt.date | None) -> None:
        super().__init__(shell, then)
        self._label: Label | None = None
        self.head(self.back_bar(say("app_patterns.week.title")))

    async def fetch(self) -> tuple[WeekMap, Label | None]:
        """Return the week's map, and the chosen label, or None if nothing on the map has it."""
        week = await self.ask(GetWeekMap(self.as_of))
        return week, self._label if with_label(week.cells, self._label) else None

    def draw(self, state: tuple[WeekMap, Label | None]) -> Iterator[Widget]:
        """Yield the chart and a chip for each label, or a note that there are no entries."""
        week, chosen = state
        first, last = (short_date(day, week.until) for day in (week.since, week.until))
        span = say("patterns.span", first=first, last=last)
        if not week.cells:
            about = say("app_patterns.week.empty_about", span=span)
            yield empty_state(say("app_patterns.week.empty"), about)
            return
        counts = {each: len(entries_in(with_label(week.cells, each))) for each in (None, *Label)}
        what = chosen.shown if chosen else say("app_patterns.week.everything")
        extent = Text(dotted(amount(counts[chosen], "entry"), span), theme.SMALL)
        yield Column(Text(what, theme.TITLE), extent, gap=2)
        yield hour_map(week.cells, chosen, partial(self._to_entries, what))
        yield Chips(*(self._label_chip(each, each is chosen) for each, n in counts.items() if n))
        yield Text(say("app_patterns.week.only_counts"), theme.SMALL)
        if week.untimed:
            untimed = amount(week.untimed, "entry")
            yield Text(say("app_patterns.week.untimed", entries=untimed), theme.SMALL)

    def _label_chip(self, label: Label | None, chosen: bool) -> Widget:
        """Build the chip that picks a label, or with None all labels."""
        name = label.shown if label else say("app_patterns.week.all")
        return Chip(name, partial(self._choose_label, label), chosen)

    def _to_entries(self, what: str, weekday: str, entries: list[str]) -> Action:
        """Return an action that lists the entries of one weekday."""
        claim = say("app_patterns.week.behind", what=what, weekday=weekday)
        return self.opening(EvidenceScreen, self.then, claim, entries)

    def _choose_label(self, label: Label | None) -> None:
        """Reload the week for one label, or with None for all."""
        self._label = label
        self.dim_and_refresh()
