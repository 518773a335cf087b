"""A finished sheet: words and boxes, placed in points from its top left corner."""

from enum import StrEnum

from msgspec import Struct

WIDTH, HEIGHT = 595, 842  # A4

Ink = tuple[int, int, int]

BLACK, GREY, RULE, PALE = (24, 28, 30), (92, 99, 103), (190, 195, 198), (226, 230, 232)
BAR, ACCENT = (38, 84, 98), (214, 124, 48)  # far enough apart in tone to survive a grey printer


class Face(StrEnum):
    """The app's three fonts, by their files. Only the serif has scripts other than Latin."""

    SANS = "sans.ttf"
    STRONG = "strong.ttf"
    SERIF = "words.ttf"


class Pen(Struct, frozen=True):
    """A font, its size in points, and a colour."""

    face: Face
    size: float
    ink: Ink = BLACK


class PlacedText(Struct, frozen=True):
    """One line of words. `y` is its baseline."""

    x: float
    y: float
    width: float
    words: str
    pen: Pen


class PlacedBox(Struct, frozen=True):
    """A filled rectangle: a bar, or a thin one for a line."""

    x: float
    y: float
    width: float
    height: float
    ink: Ink


class ReportSheet(Struct, frozen=True):
    """All that is on one side of paper. The words lie over the boxes."""

    boxes: list[PlacedBox]
    texts: list[PlacedText]
