"""The PIN pad. Its keys are the app's own, so no keyboard sees or learns a PIN."""

from collections.abc import Awaitable, Callable
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.lock import CheckPin, SetLock
from vestige.core.errors import Refused, VestigeError
from vestige.core.lock import LONGEST_PIN, SHORTEST_PIN, Lock, checked_pin
from vestige.ui import theme
from vestige.ui.screen import Screen, footing
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.layout import Column, Row, filling, paint, space
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import say

_DIGIT = replace(theme.DATE, size=26, grows=False)


class _PinPad(Screen):
    """A number pad that collects digits and hands them to `entered`."""

    def __init__(
        self, shell: Shell, prompt: str, about: str, entered: Callable[[str], Awaitable[None]]
    ) -> None:
        super().__init__(shell)
        self._digits, self._entered = "", entered
        self._prompt = Text(prompt, theme.TITLE, align="center")
        self._dots = Text(" ", _DIGIT, theme.MIST, align="center")
        self._line = Text(about, theme.ASIDE, align="center")
        submit = self.task_action(self._submit)
        digits = {digit: partial(self._add_digit, digit) for digit in "1234567890"}
        self.shortcuts = {"enter": submit, "backspace": self._remove_last_digit, **digits}
        self.shortcuts |= {f"numpad{digit}": press for digit, press in digits.items()}
        keys = [_key(press, Text(digit, _DIGIT, hug=True)) for digit, press in digits.items()]
        keys.insert(9, _key(self._remove_last_digit, Icon(Glyph.RUB_OUT), say("lock.pad.rub_out")))
        keys.append(_key(submit, Icon(Glyph.CHECK, theme.MIST, 28), say("lock.pad.go")))
        self.footer.hold([footing(*(Row(*keys[n : n + 3], gap=12) for n in range(0, 12, 3)))])
        words = self._prompt, self._dots, self._line
        top = Column(*words, gap=theme.ROOM, pad=(theme.MARGIN, theme.APART))
        self.hold([self.back_bar(""), top, filling(space()), self.footer])

    def paused(self) -> None:
        """Clear the typed digits when the app goes out of sight."""
        self._set_digits("")

    def _add_digit(self, digit: str) -> None:
        """Add a digit to the PIN being typed, unless it is at its longest."""
        self._set_digits((self._digits + digit)[:LONGEST_PIN])

    def _remove_last_digit(self) -> None:
        """Remove the last digit of the PIN being typed."""
        self._set_digits(self._digits[:-1])

    def _set_digits(self, digits: str) -> None:
        """Replace the typed digits, and show a dot for each."""
        self._digits = digits
        self._dots.show(" ".join("•" * len(digits)) or " ")

    async def _submit(self) -> None:
        """Hand the typed PIN over and clear it. A refusal is shown above the pad."""
        if pin := self._digits:
            self._set_digits("")
            try:
                await self._entered(pin)
            except VestigeError as error:
                self._line.show(str(error))
                self._line.color = theme.ALERT


class EnterPinScreen(_PinPad):
    """Asks for the PIN, and calls `passed` if it is right."""

    def __init__(self, shell: Shell, passed: Action) -> None:
        super().__init__(shell, say("lock.pad.enter"), " ", self._check)
        self._passed = passed

    def paused(self) -> None:
        """Close the pad, so that a PIN that proves right after the app is hidden opens nothing."""
        self.shell.close(self)

    async def _check(self, pin: str) -> None:
        """Have the engine check the PIN, and unlock if the pad is still shown."""
        await self.ask(CheckPin(pin))
        if self.shell.screen is self:
            self._passed()


class ChoosePinScreen(_PinPad):
    """Asks for a new PIN twice, and sets it as the lock."""

    def __init__(self, shell: Shell) -> None:
        about = say("lock.pad.warning", shortest=SHORTEST_PIN, longest=LONGEST_PIN)
        super().__init__(shell, say("lock.pad.choose"), about, self._choose)
        self._first: str | None = None

    async def _choose(self, pin: str) -> None:
        """Remember the first PIN typed. If the second matches it, set the lock and close.

        Raises Refused if the first isn't a valid PIN or the second differs, and then starts over.
        """
        first, self._first = self._first, None
        if first is None:
            self._first = checked_pin(pin)
            self._prompt.show(say("lock.pad.repeat"))
            self._line.show(" ")
        elif first != pin:
            self._prompt.show(say("lock.pad.choose"))
            raise Refused("lock.pad.differ")
        else:
            await self.ask(SetLock(Lock.PIN, pin))
            self.shell.close(self)


def _key(action: Action, face: Widget, name: str = "") -> Widget:
    """Return one key of the pad."""
    key = Tap(action, space(64), face, space(64), gap=0, name=name)
    paint(key, theme.SURFACE, theme.RADIUS)
    return key
