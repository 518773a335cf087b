"""Moving an entry to when it happened."""

import datetime as dt

from vestige.api.entries import Edit
from vestige.core.entries import Entry
from vestige.ui import theme
from vestige.ui.screen import EntryForm, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.pickers import DayPicker, TimePicker
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import say


class WhenScreen(EntryForm):
    """A form for an entry's day and time, which are tapped or typed."""

    def __init__(self, shell: Shell, entry: Entry) -> None:
        super().__init__(shell, entry)
        self._day = entry.moment.date
        self._time = dt.time(at.hour, at.minute) if (at := entry.moment.at) else None
        self._before = self._written()
        self._field = TextField(self._before, say("app.when.hint"))
        self.scroll = Scroll(
            content(
                boxed(self._field),
                Text(say("app.when.about"), theme.SMALL),
                DayPicker(self._day, self._pick_day),
                TimePicker(self._time, self._pick_time),
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("app.fields.at"), button), self.scroll])

    def _written(self) -> str:
        """Return the picked day, and the time if there is one, as text for the field."""
        return f"{self._day} {self._time:%H:%M}" if self._time else str(self._day)

    def _pick_day(self, day: dt.date) -> None:
        """Set the day, and rewrite the field to match."""
        self._day = day
        self._field.text = self._written()

    def _pick_time(self, time: dt.time | None) -> None:
        """Set or clear the time, and rewrite the field to match."""
        self._time = time
        self._field.text = self._written()

    async def _save(self) -> None:
        """Move the entry if the time was changed, and close the form."""
        if self._field.text != self._before:
            await self.ask(Edit(self._entry.id, at=self._field.text))
        self.shell.close(self)
