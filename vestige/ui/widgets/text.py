"""Text. What is given is shown as it is: nothing in it is ever read as markup."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from kivy.metrics import dp, sp
from kivy.uix.label import Label
from kivy.utils import escape_markup, get_hex_from_color

from vestige.ui import theme
from vestige.ui.theme import Colour, Glyph, Style

LONGEST_LINE = 127
LARGE_ICON = 24

_BEYOND_SANS = re.compile("[^\n\x20-\u017f\u2010-\u2026\u2192]+")
_INSIDE_DATE = re.compile(r"(?<=\d) (?=[A-Z][a-z]{2}\b)")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def font_size(style: Style) -> int:
    """Return a style's size in pixels, scaled by the text size if the style grows."""
    return round(float(sp(style.size) if style.grows else dp(style.size)))


class Text(Label):
    """Plain text that wraps to its parent's width; with `hug`, one line as wide as its words."""

    width: float
    words: str

    def __init__(
        self,
        words: str,
        style: Style = theme.BODY,
        colour: Colour | None = None,
        *,
        align: str = "left",
        hug: bool = False,
        marks: Sequence[str] = (),
    ) -> None:
        self._hug = hug
        super().__init__(
            font_name=style.font,
            font_size=font_size(style),
            font_hinting="light",
            color=colour or style.colour,
            line_height=1 if hug else style.leading,
            halign=align,
            size_hint=(None if hug else 1, None),
            size=(0, 0),
        )
        self.show(words, marks)

    def show(self, words: str, marks: Sequence[str] = ()) -> None:
        """Replace the text, underlining the first occurrence of each quote in `marks`.

        Control characters other than newlines become spaces. What the sans lacks is set in the
        serif.
        """
        self.words = words = _UNPRINTABLE.sub(" ", words)
        if sans := self.font_name in (theme.SANS, theme.STRONG):
            words = _INSIDE_DATE.sub("\N{NO-BREAK SPACE}", words)
        borrows = sans and _BEYOND_SANS.search(words)
        self.markup = bool(marks or borrows)
        text = _marked(words, marks) if self.markup else words
        self.text = _BEYOND_SANS.sub(_in_serif, text) if borrows else text

    def mark_spans(self, spans: Iterable[tuple[int, int]]) -> None:
        """Underline these ranges of characters. Only for text in the serif."""
        self.markup, self.text = True, _underlined(self.words, spans)

    def on_width(self, _: object, width: float) -> None:
        """Wrap the text to a new width."""
        if not self._hug:
            self.text_size = (int(width), None)

    def texture_update(self, *_: object) -> None:
        """Render the text once it has a width, and take its height from the result."""
        if self._hug or self.width > self.font_size:
            super().texture_update()
            self.height = self.texture_size[1]
            if self._hug:
                self.width = self.texture_size[0]


class Excerpt(Text):
    """The start of a text, ending in an ellipsis if it needs more than `lines`."""

    def __init__(self, words: str, style: Style, lines: int) -> None:
        self._whole, self._lines = "", lines
        super().__init__("", style)
        self.begin(words)

    def begin(self, words: str) -> None:
        """Show the start of these words."""
        self._whole = " ".join(words[:400].split())
        self.on_width(self, self.width)

    def on_width(self, _: object, width: float) -> None:
        """Cut the text again to fit a new width."""
        super().on_width(_, width)
        if width > self.font_size:
            self.show("\n".join(self._wrapped(width - self.font_size)))

    def _wrapped(self, room: float) -> Iterator[str]:
        """Yield the lines that fit in `room` pixels, with an ellipsis if text is left over."""

        def width(end: int) -> float:
            return float(self._label.get_extents(rest[:end])[0])

        rest = self._whole
        for line in range(1, self._lines + 1):
            fits = bisect(range(1, min(len(rest), LONGEST_LINE) + 1), room, key=width)
            if fits == len(rest):
                yield rest
                return
            cut = max(rest.rfind(" ", fits // 2, fits + 1), 0) or fits
            yield rest[:cut].rstrip(".,;:") + "…" if line == self._lines else rest[:cut]
            rest = rest[cut:].lstrip()


class Icon(Label):
    """One icon. A small one stands beside words, and grows with the text size."""

    def __init__(self, glyph: Glyph, colour: Colour = theme.SOFT, size: float = 22) -> None:
        side = round(sp(size) if size < LARGE_ICON else dp(size))
        super().__init__(text=glyph.value, font_name=theme.ICONS, font_size=side, color=colour)
        self.size_hint, self.size = (None, None), (side, side)


def overline(words: str, colour: Colour | None = None, *, hug: bool = False) -> Text:
    """Return a small heading in capitals, to go above a section."""
    return Text(words.upper(), theme.OVERLINE, colour, hug=hug)


def _in_serif(run: re.Match[str]) -> str:
    """Return markup that sets the matched characters in the serif, which has every script."""
    return f"[font={theme.SERIF}]{run[0]}[/font]"


def _marked(words: str, marks: Sequence[str]) -> str:
    """Return escaped markup with the first occurrence of each quote underlined."""
    starts = ((words.find(mark), mark) for mark in marks if mark in words)
    return _underlined(words, ((start, start + len(mark)) for start, mark in starts))


def _underlined(words: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return escaped markup with these ranges of characters underlined."""
    inside = {place for span in spans for place in range(*span)}
    runs = []
    for marked, run in groupby(enumerate(words), lambda placed: placed[0] in inside):
        text = escape_markup("".join(character for _, character in run))
        mist = get_hex_from_color(theme.MIST)
        runs.append(f"[u][color={mist}]{text}[/color][/u]" if marked else text)
    return "".join(runs)
