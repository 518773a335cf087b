"""The user's settings, and how each is written."""

import datetime as dt
import re
from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from msgspec import Struct, structs

from vestige.core.entries import Persona
from vestige.core.errors import Refused
from vestige.core.moments import Moment
from vestige.core.words import kebab

E = TypeVar("E", bound=StrEnum)

_HOURS = re.compile(r"(\d\d?):(\d\d)\s*(?:-|–|to)\s*(\d\d?):(\d\d)")


class SmallHours(Struct, frozen=True):
    """The time of night that counts as Goblin Hours. Both ends count; it may cross midnight."""

    first: dt.time = dt.time(0, 0)
    last: dt.time = dt.time(4, 59)

    def __contains__(self, moment: Moment) -> bool:
        if moment.at is None:
            return False
        minute = dt.time(moment.at.hour, moment.at.minute)
        if self.first <= self.last:
            return self.first <= minute <= self.last
        return minute >= self.first or minute <= self.last

    def __str__(self) -> str:
        return f"{self.first:%H:%M}-{self.last:%H:%M}"


class TextSize(StrEnum):
    """How large the app's text is."""

    NORMAL = "normal"
    LARGE = "large"
    LARGEST = "largest"


class Settings(Struct, frozen=True):
    """The user's settings, with their defaults."""

    persona: Persona = Persona.WITNESS
    small_hours: SmallHours | None = SmallHours()  # None switches Goblin Hours off
    text_size: TextSize = TextSize.NORMAL
    welcomed: bool = False  # the app's first run is over
    learning: bool = False  # propose rules from the user's corrections
    activity: bool = False  # it takes a recorded consent too


def parse_choice(choices: type[E], text: str) -> E:
    """Parse typed text as a member of an enum, however it is capitalised, or refuse it."""
    try:
        return choices(kebab(text))
    except ValueError:
        what = re.sub("(?<=.)(?=[A-Z])", " ", choices.__name__).lower()
        raise Refused("errors.bad_choice", text=text, what=what, known=", ".join(choices)) from None


def _parse_switch(text: str) -> bool:
    """Parse "true", "on", "false" or "off", or raise Refused."""
    if kebab(text) not in ("true", "on", "false", "off"):
        raise Refused("errors.bad_choice", text=text, what="switch", known="true, false")
    return kebab(text) in ("true", "on")


def _parse_small_hours(text: str) -> SmallHours | None:
    """Parse a range of hours, "on" for the default or "off" for None, or raise Refused."""
    text = text.strip().lower()
    if text in ("false", "off"):
        return None
    if text in ("true", "on"):
        return SmallHours()
    try:
        if span := _HOURS.fullmatch(text):
            a, b, c, d = map(int, span.groups())
            return SmallHours(dt.time(a, b), dt.time(c, d))
    except ValueError:
        pass
    raise Refused("errors.bad_hours", text=text)


_PARSERS: dict[str, Callable[[str], object]] = {
    "persona": lambda text: parse_choice(Persona, text),
    "small_hours": _parse_small_hours,
    "text_size": lambda text: parse_choice(TextSize, text),
    "welcomed": _parse_switch,
    "learning": _parse_switch,
    "activity": _parse_switch,
}


def setting_name(key: str) -> str:
    """Normalise a typed setting's name, refusing an unknown one."""
    name = kebab(key).replace("-", "_")
    if name not in _PARSERS:
        raise Refused("errors.bad_choice", text=key, what="setting", known=", ".join(_PARSERS))
    return name


def change_setting(settings: Settings, key: str, text: str) -> Settings:
    """Return the settings with one of them set from typed text."""
    name = setting_name(key)
    return structs.replace(settings, **{name: _PARSERS[name](text)})


def settings_as_text(settings: Settings) -> dict[str, str | bool]:
    """Return each setting by name: a switch as a bool, and any other as text, or False if off."""
    return {
        name: value if isinstance(value, bool) else value is not None and str(value)
        for name, value in structs.asdict(settings).items()
    }
