"""What can be tapped. Every target is at least 48 dp each way, whatever is drawn of it."""

from collections.abc import Callable
from enum import Enum
from typing import Any

from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.layout import Column, Flow, Padding, Row, at_top, hugging, paint, space
from vestige.ui.widgets.text import Icon, Text

Action = Callable[[], object]

PRESSED_OPACITY = 0.6
PILL = 99


class Tap(Row):
    """A row that acts when a touch begins and ends on it. `name` says what a wordless one does."""

    def __init__(
        self,
        action: Action,
        *children: Widget | None,
        gap: float = theme.GAP,
        pad: Padding = (0,),
        name: str = "",
    ) -> None:
        super().__init__(*children, gap=gap, pad=pad)
        self.action, self.name = action, name
        self.size_hint_min = (dp(theme.TOUCH), dp(theme.TOUCH))
        self._fit()

    def on_touch_down(self, touch: Any) -> bool:
        """Take a touch that begins on the row, and dim the row while it is pressed."""
        if not self.collide_point(*touch.pos) or touch.is_mouse_scrolling:
            return False
        if not super().on_touch_down(touch):  # a control inside it comes first
            touch.grab(self)
            self.opacity = PRESSED_OPACITY
        return True

    def on_touch_move(self, touch: Any) -> bool:
        """Stop looking pressed once the touch has become a scroll."""
        if touch.grab_current is self and "scrolling" in touch.ud:
            self.opacity = 1
        return False

    def on_touch_up(self, touch: Any) -> bool:
        """Run the action if the touch ends on the row without having scrolled."""
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self.opacity = 1
        if self.collide_point(*touch.pos) and "scrolling" not in touch.ud:
            self.action()
        return True


class Weight(Enum):
    """How prominent a button is, as its fill and its words' colour."""

    PRIMARY = theme.MIST, theme.NIGHT
    PLAIN = theme.RAISED, theme.INK
    QUIET = None, theme.MIST
    GRAVE = theme.RAISED, theme.ALERT
    FINAL = theme.ALERT, theme.NIGHT
    NOT_YET = theme.SURFACE, theme.FAINT


class Button(Tap):
    """A button with a caption. A `wide` one fills its row."""

    def __init__(
        self, words: str, action: Action, weight: Weight = Weight.PLAIN, *, wide: bool = False
    ) -> None:
        fill, colour = weight.value
        caption = Text(words, theme.CONTROL, colour, align="center", hug=not wide)
        super().__init__(action, caption, pad=(20 if fill else 12, 14 if wide else theme.GAP))
        if fill:
            paint(self, fill, 14)
        if not wide:
            hugging(self)


class IconButton(Tap):
    """A button that shows only an icon. `name` says what it does."""

    def __init__(
        self, glyph: Glyph, name: str, action: Action, colour: Colour = theme.SOFT
    ) -> None:
        super().__init__(action, Icon(glyph, colour, 24), pad=(12,), name=name)
        hugging(self)


def badge(
    words: str,
    colour: Colour = theme.SOFT,
    glyph: Glyph | None = None,
    pad: Padding = (10, 4),
) -> Widget:
    """Return a pill with a few words, cut to 28 characters, on a tint of their colour."""
    caption = Text(words if len(words) <= 28 else f"{words[:27]}…", theme.BADGE, colour, hug=True)
    pill = hugging(Row(glyph and Icon(glyph, colour, 15), caption, gap=5, pad=pad))
    paint(pill, theme.faded(colour, theme.TINT), PILL)
    return pill


class Chip(Tap):
    """One of a few short options. A chosen one has a tick as well as a colour."""

    def __init__(
        self, words: str, action: Action, chosen: bool = False, glyph: Glyph | None = None
    ) -> None:
        colour = theme.MIST if chosen else theme.SOFT
        pill = badge(words, colour, glyph or (Glyph.CHECK if chosen else None), pad=(14, 9))
        super().__init__(action, pill, pad=(0, 3))
        hugging(self)


class Chips(Flow):
    """A wrapping row of chips. They are taller than they look, so its lines have no gap."""

    def __init__(self, *chips: Widget | None) -> None:
        super().__init__(*chips)
        self.spacing = (dp(theme.GAP), 0)


class Option(Tap):
    """One of a few options that each need a line of explanation."""

    def __init__(self, title: str, about: str, action: Action, chosen: bool) -> None:
        mark = Icon(Glyph.CHOSEN, theme.MIST) if chosen else Icon(Glyph.UNCHOSEN, theme.FAINT)
        words = Column(Text(title, theme.HEADING), Text(about, theme.ASIDE), gap=theme.TIGHT)
        super().__init__(action, at_top(mark), words, gap=14, pad=(0, 10))


class LinkRow(Tap):
    """A row that leads to another screen."""

    def __init__(self, action: Action, *lines: Widget | None) -> None:
        onward = Icon(Glyph.ONWARD, theme.FAINT, 20)
        super().__init__(action, Column(*lines, gap=theme.TIGHT), onward, pad=(0, 12))


class Disclosure(Tap):
    """The heading of a section that opens and shuts."""

    def __init__(self, title: str, action: Action, is_open: bool, note: str = "") -> None:
        super().__init__(
            action,
            Text(title, theme.HEADING, hug=True),
            Text(note, theme.ASIDE, theme.FAINT, hug=True),
            space(),
            Icon(Glyph.SHUT if is_open else Glyph.OPEN, theme.FAINT),
        )
