"""Asking for one day, on a screen of its own."""

import datetime as dt
from collections.abc import Callable

from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.pickers import DayPicker
from vestige.ui.widgets.scroll import Scroll
from vestige.wording import say


def pick_date(shell: Shell, title: str, day: dt.date, chosen: Callable[[dt.date], None]) -> None:
    """Open a picker at `day`, and call `chosen` unless the user backs out."""

    def note(picked: dt.date) -> None:
        nonlocal day
        day = picked

    def finish() -> None:
        shell.close(screen)
        chosen(day)

    screen = Screen(shell)
    screen.scroll = Scroll(content(DayPicker(day, note)))
    done = Button(say("app.done"), finish, Weight.PRIMARY)
    screen.hold([screen.back_bar(title, done), screen.scroll])
    shell.open(screen)
