"""What a screen shows when it is empty, waiting or in trouble."""

from kivy.metrics import dp
from kivy.uix.image import Image
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.controls import PILL
from vestige.ui.widgets.layout import (
    Card,
    Column,
    Flow,
    Row,
    at_top,
    centred,
    divider,
    paint,
    space,
)
from vestige.ui.widgets.text import Icon, Text, overline


def logo(side: float, opacity: float = 1) -> Widget:
    """Return Vestige's logo as an image, `side` dp square."""
    source, size = str(theme.ASSETS / "mark.png"), (dp(side), dp(side))
    return Image(source=source, size_hint=(None, None), size=size, opacity=opacity, mipmap=True)


def empty_state(title: str, about: str, button: Widget | None = None, above: float = 88) -> Widget:
    """Return the logo over a message and an optional button, for a screen with no content."""
    return Column(
        centred(logo(104, 0.45)),
        Text(title, theme.TITLE, align="center"),
        Text(about, theme.ASIDE, align="center"),
        button and centred(button),
        gap=14,
        pad=(theme.ROOM, above, theme.ROOM, 0),
    )


def notice_card(
    glyph: Glyph, title: str, about: str, *buttons: Widget, colour: Colour = theme.AMBER
) -> Widget:
    """Return a card with an icon, a title, an explanation and any buttons."""
    return Card(
        Row(at_top(Icon(glyph, colour, 20)), Text(title, theme.HEADING), gap=10),
        Text(about, theme.ASIDE) if about else None,
        Flow(*buttons, gap=theme.GAP, pad=(0, theme.TIGHT, 0, 0)) if buttons else None,
    )


def section(title: str, *children: Widget | None) -> Widget:
    """Return widgets under a small heading, with a line beneath them."""
    heading = overline(title)
    return Column(
        heading, *children, space(theme.TIGHT), divider(), gap=theme.GAP, pad=(0, 0, 0, 6)
    )


class ProgressBar(Row):
    """A bar that shows how much of something is done."""

    def __init__(self, share: float = 0) -> None:
        self._done, self._left = space(4), space(4)
        super().__init__(self._done, self._left)
        paint(self, theme.LINE, PILL)
        paint(self._done, theme.MIST, PILL)
        self.show(share)

    def show(self, share: float) -> None:
        """Fill the bar to `share`, from 0 to 1."""
        self._done.size_hint_x, self._left.size_hint_x = max(share, 0.015), 1 - share
