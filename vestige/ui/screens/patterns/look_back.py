"""Choosing the day to look back from."""

import datetime as dt
from collections.abc import Callable
from functools import partial

from vestige.core.errors import Refused
from vestige.core.moments import full_date
from vestige.core.parsing.typed import typed_date
from vestige.core.patterns.window import WINDOW_DAYS
from vestige.ui import theme
from vestige.ui.phrasing import today
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, LinkRow, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row, at_top
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import lookup, say


class LookBackScreen(Screen):
    """Lets the user type or pick a past day, to see the patterns as they were then."""

    def __init__(self, shell: Shell, chosen: Callable[[dt.date], None]) -> None:
        super().__init__(shell)
        self._chosen, self._trouble = chosen, Row(gap=6)
        self._day = TextField("", say("app.filters.date_hint"))
        self._day.bind(on_text_validate=lambda _: self._choose_typed())
        self.shortcuts = {"ctrl+enter": self._choose_typed}
        show = Button(say("app.filters.show"), self._choose_typed, Weight.PRIMARY)
        typed = Column(Row(boxed(self._day), show, gap=12), self._trouble, gap=theme.GAP)
        self.scroll = Scroll(
            content(
                Text(say("app_patterns.back.about", days=WINDOW_DAYS), theme.ASIDE),
                typed,
                Column(*(self._days_ago_link(*each) for each in lookup("app_patterns.back.ago"))),
            )
        )
        self.hold([self.back_bar(say("app_patterns.back.title")), self.scroll])

    def _days_ago_link(self, words: str, days: int) -> LinkRow:
        """Return a row that chooses the day that was `days` ago."""
        day = today() - dt.timedelta(days)
        return LinkRow(partial(self._choose, day), Text(words), Text(full_date(day), theme.SMALL))

    def _choose_typed(self) -> None:
        """Choose the typed date, or say why it isn't a past day."""
        try:
            day = typed_date(self._day.text, today())
        except Refused:
            self._show_error(say("app_patterns.back.no_date", example=today() - dt.timedelta(1)))
            return
        if day < today():
            self._choose(day)
        else:
            self._show_error(say("app_patterns.back.not_past"))

    def _show_error(self, why: str) -> None:
        """Show a line of error, with a warning icon."""
        mark = at_top(Icon(Glyph.TROUBLE, theme.ALERT, 17))
        self._trouble.hold([mark, Text(why, theme.ASIDE, theme.ALERT)])

    def _choose(self, day: dt.date) -> None:
        """Close the screen, and hand the day back."""
        self.shell.close(self)
        self._chosen(day)
