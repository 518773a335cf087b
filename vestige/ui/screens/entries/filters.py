"""Narrowing History by label, tag and date."""

import datetime as dt
from collections.abc import Callable, Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.entries import History
from vestige.core.reading.readings import Label
from vestige.ui import theme
from vestige.ui.parts.labels import label_options
from vestige.ui.phrasing import today
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, Chips, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import overline
from vestige.wording import say

EVERYTHING = History()
SPANS = (7, 30, 90)


def filter_chips(wanted: History, chosen: Callable[[History], None]) -> Widget | None:
    """Return a chip for each filter in force, which a tap removes; or None if there is none."""
    chips = [
        Chip(words, partial(chosen, less), True, Glyph.CLOSE) for words, less in _described(wanted)
    ]
    return Chips(*chips) if chips else None


def _described(wanted: History) -> Iterator[tuple[str, History]]:
    """Yield each filter in words, with the query as it would be without that filter."""
    if wanted.label:
        yield Label(wanted.label).shown, replace(wanted, label=None)
    for name in ("tag", "since", "until"):
        if value := getattr(wanted, name):
            yield say(f"app.filters.chips.{name}", value=value), replace(wanted, **{name: None})


class FiltersScreen(Screen):
    """A form for choosing a label, a tag and a span of dates to filter entries by."""

    def __init__(self, shell: Shell, wanted: History, chosen: Callable[[History], None]) -> None:
        super().__init__(shell)
        self._chosen, self._labels = chosen, Column()
        self._tag = TextField(wanted.tag or "", say("app.filters.tag_hint"))
        self._since, self._until = (
            TextField(date or "", say("app.filters.date_hint"))
            for date in (wanted.since, wanted.until)
        )
        spans = (
            Chip(say("app.filters.span", days=n), partial(self._fill_last_days, n)) for n in SPANS
        )
        dates = (
            boxed(self._since, say("app.filters.since")),
            boxed(self._until, say("app.filters.until")),
        )
        self.scroll = Scroll(
            content(
                boxed(self._tag, say("app.filters.tag")),
                Column(Row(*dates, gap=12), Chips(*spans), gap=theme.GAP),
                Column(overline(say("app.fields.label")), self._labels, gap=theme.TIGHT),
            )
        )
        self.shortcuts = {"ctrl+enter": (show := self.task_action(self._apply))}
        button = Button(say("app.filters.show"), show, Weight.PRIMARY)
        self.hold([self.back_bar(say("app.filters.title"), button), self.scroll])
        self._choose_label(wanted.label)

    def _choose_label(self, label: str | None) -> None:
        """Set the label to filter by, and redraw the options. A second tap clears it."""
        self._label = label
        self._labels.hold(
            label_options(label, lambda each: self._choose_label(None if each == label else each))
        )

    def _fill_last_days(self, days: int) -> None:
        """Fill the dates in to cover the last `days` days."""
        self._since.text, self._until.text = str(today() - dt.timedelta(days - 1)), ""

    async def _apply(self) -> None:
        """Check the filters with the engine, hand them back, and close the form."""
        tag, since, until = (f.text.strip() or None for f in (self._tag, self._since, self._until))
        wanted = History(label=self._label, tag=tag, since=since, until=until)
        await self.ask(replace(wanted, limit=1))  # a bad date is refused here, where it was typed
        self._chosen(wanted)
        self.shell.close(self)
