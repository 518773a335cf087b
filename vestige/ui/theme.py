"""Colour, type, spacing and icons. Lengths are in dp and type sizes in sp."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from vestige.core.reading.readings import Label
from vestige.core.settings import TextSize

ASSETS = Path(__file__).with_name("assets")

Colour = tuple[float, float, float, float]


def _rgb(code: str) -> Colour:
    """Turn a hex code such as "0e1113" into a colour."""
    red, green, blue = (channel / 255 for channel in bytes.fromhex(code))
    return red, green, blue, 1


def faded(colour: Colour, opacity: float) -> Colour:
    """Return a colour at this opacity."""
    return (*colour[:3], opacity)


NIGHT = _rgb("0e1113")
SURFACE = _rgb("171c1f")
RAISED = _rgb("232a2e")
LINE = _rgb("313a3f")

INK = _rgb("ece8e1")
SOFT = _rgb("b6bcbd")
FAINT = _rgb("8f999d")
MIST = _rgb("a9cfc8")  # what can be acted on, and evidence
AMBER = _rgb("e5c08a")  # what keeps happening, and what needs the user
ALERT = _rgb("f2a397")

LABELS = {
    Label.CRASHED: _rgb("e8a598"),
    Label.DEEP_SPACE: _rgb("9db9f0"),
    Label.BUSY_STALLING: _rgb("dcc98a"),
    Label.NONSTOP_SPIRAL: _rgb("cdaae6"),
    Label.GOBLIN_HOURS: _rgb("a3d3a0"),
    Label.BRAIN_DUMP: SOFT,
}

TINT = 0.12  # how much of a badge's colour is in its ground

PHONE = (390, 780)
WIDEST = 560
TOUCH = 48
MARGIN = 22
RADIUS = 16
TIGHT, GAP, ROOM, APART = 4, 8, 16, 28

# Vestige speaks in the sans. The serif is the user's own words, and has every script.
SANS, STRONG, SERIF, ICONS = (
    str(ASSETS / name) for name in ("sans.otf", "strong.otf", "words.ttf", "icons.ttf")
)
TEXT_SCALES = {TextSize.NORMAL: 1.0, TextSize.LARGE: 1.2, TextSize.LARGEST: 1.4}


class Style(Struct, frozen=True):
    """A text style: font, size, colour and line spacing."""

    font: str
    size: float
    colour: Colour = INK
    leading: float = 1.0
    grows: bool = True  # with the text size; what is large already, or has no room, doesn't


NUMERAL = Style(SANS, 72, grows=False)
DISPLAY = Style(SERIF, 32, grows=False)
TITLE = Style(SERIF, 23)
WORDS = Style(SERIF, 20, leading=1.14)
QUOTE = Style(SERIF, 17, leading=1.06)
DATE = Style(SANS, 21)
HEADING = Style(STRONG, 16)
URGENT = Style(STRONG, 16, leading=1.18)
BODY = Style(SANS, 15, leading=1.18)
ASIDE = Style(SANS, 14, SOFT, leading=1.16)
CONTROL = Style(STRONG, 14.5)
SMALL = Style(SANS, 12.5, FAINT, leading=1.12)
BADGE = Style(STRONG, 12.5, SOFT)
OVERLINE = Style(STRONG, 11, FAINT)
TAB = Style(STRONG, 11.5, FAINT, grows=False)


class Glyph(StrEnum):
    """Code points of Material Icons, all of which are in the bundled font."""

    MICROPHONE = "\ue029"
    STOP = "\ue047"
    KEYBOARD = "\ue312"
    HISTORY = "\ue236"
    PATTERNS = "\ue3ea"
    SETTINGS = "\ue429"
    BACK = "\ue5c4"
    CLOSE = "\ue5cd"
    CHECK = "\ue5ca"
    ONWARD = "\ue5cc"
    PREVIOUS = "\ue5cb"
    COMPUTER = "\ue30a"
    OPEN = "\ue5cf"
    SHUT = "\ue5ce"
    FILTER = "\ue152"
    WAITING = "\ue8b5"
    TROUBLE = "\ue001"
    UNCHOSEN = "\ue836"
    CHOSEN = "\ue837"
    DONE = "\ue86c"
    MORE = "\ue145"
    LESS = "\ue15b"
    DOWNLOAD = "\ue2c4"
    PERSONA = "\ue7fd"
    RECURS = "\ue040"
    SEARCH = "\ue8b6"
    FOLDER = "\ue2c7"
    FILE = "\ue24d"
    UP = "\ue5d8"
    DELETE = "\ue92e"
    RUB_OUT = "\ue14a"
    UNLOCKED = "\ue898"
