"""Marking a date on which something changed, and removing a mark."""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.days import AddMark, ListMarks, RemoveMark
from vestige.api.events import PatternsChanged
from vestige.core.days.marks import MarkedDate
from vestige.core.moments import full_date
from vestige.ui import theme
from vestige.ui.parts.date_picker import pick_date
from vestige.ui.phrasing import day, today
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, IconButton, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row, divider, space
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class MarkScreen(Page[list[MarkedDate]]):
    """A form for a new mark, over the list of those that there are."""

    refresh_on = (PatternsChanged,)

    def __init__(self, shell: Shell, date: dt.date | None = None) -> None:
        super().__init__(shell)
        self._name, self._when = TextField(hint=_say("hint")), Row()
        self._save = self.task_action(self._add)
        self._name.bind(on_text_validate=lambda _: self._save())
        form = Column(boxed(self._name), self._when, gap=theme.GAP, pad=(theme.MARGIN, theme.GAP))
        self.top_bar.hold([self.back_bar(_say("title")), form])
        self._set_date(date or today())

    async def fetch(self) -> list[MarkedDate]:
        """Load the marks."""
        return await self.ask(ListMarks())

    def draw(self, marks: list[MarkedDate]) -> Iterator[Widget | None]:
        """Yield what a mark is for, and a row for each, newest first."""
        yield Text(_say("about"), theme.ASIDE)
        yield overline(_say("marked")) if marks else None
        for mark in reversed(marks):
            remove = self.task_action(self._remove, mark)
            words = Column(Text(mark.name, theme.QUOTE), Text(full_date(mark.date), theme.SMALL))
            button = IconButton(Glyph.DELETE, _say("remove", name=mark.name), remove)
            yield Column(divider(), Row(words, button), gap=12)

    def _set_date(self, date: dt.date) -> None:
        """Set the date to be marked, and redraw its chip and the Save button."""
        self._date = date
        pick = partial(pick_date, self.shell, _say("when"), date, self._set_date)
        save = Button(say("app.save"), self._save, Weight.PRIMARY)
        self._when.hold([Chip(day(date), pick, glyph=Glyph.OPEN), space(), save])

    async def _add(self) -> None:
        """Store the chosen date under the typed name, and clear the field."""
        await self.ask(AddMark(f"{self._date}", self._name.text))
        self._name.text = ""

    async def _remove(self, mark: MarkedDate) -> None:
        """Remove a marked date, and offer to undo that."""
        await self.ask(RemoveMark(f"{mark.date}", mark.name))
        undo = self.task_action(self.ask, AddMark(f"{mark.date}", mark.name))
        self.shell.show_toast(_say("removed"), undo)


def _say(key: str, **slots: object) -> str:
    """Return a line of this screen's wording, with its blanks filled."""
    return say(f"app_days.mark.{key}", **slots)
