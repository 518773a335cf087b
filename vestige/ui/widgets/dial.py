"""The record button with its countdown ring, and the level meter."""

from collections import deque

from kivy.graphics import Color, Rectangle, SmoothEllipse, SmoothLine
from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.text import Icon
from vestige.wording import say

SIDE, GLYPH, INSET = 116, 40, 11
BARS = 41


class Dial(Tap):
    """The round record button, with a ring that counts the take down."""

    def __init__(self, action: Action) -> None:
        self._glyph = Icon(Glyph.MICROPHONE, theme.NIGHT, GLYPH)
        super().__init__(action, self._glyph, pad=((SIDE - GLYPH) / 2,))
        self.size_hint_x, self.width = None, dp(SIDE)
        with self.canvas.before:
            Color(*theme.RAISED)
            self._track = SmoothLine(width=dp(1.2))
            self._ring_ink, self._ring = Color(), SmoothLine(width=dp(1.6))
            self._disc_ink, self._disc = Color(), SmoothEllipse()
        self.bind(pos=self._place, size=self._place)
        self.show(None)

    def show(self, share_left: float | None) -> None:
        """Show how much of the take is left, from 1 to 0, or the idle button for None."""
        idle = share_left is None
        self._share = share_left or 0
        self.name = say("app.capture.record" if idle else "app.capture.stop")
        self._glyph.text = (Glyph.MICROPHONE if idle else Glyph.STOP).value
        self._disc_ink.rgba = theme.MIST if idle else theme.INK
        self._ring_ink.rgba = theme.faded(theme.MIST, bool(share_left))
        self._place()

    def _place(self, *_: object) -> None:
        """Move the disc and its ring to the button's position."""
        radius, disc = dp(SIDE / 2 - 2), dp(SIDE / 2 - INSET)
        self._track.circle = (*self.center, radius)
        self._ring.circle = (*self.center, radius, min(360 * (1 - self._share), 359), 360)
        self._disc.pos = self.center_x - disc, self.center_y - disc
        self._disc.size = 2 * disc, 2 * disc


class LevelMeter(Widget):
    """Bars for the last two seconds of loudness, fading as they age."""

    def __init__(self) -> None:
        super().__init__(size_hint_y=None, height=dp(72))
        self._levels = deque([0.0] * BARS, BARS)
        self._bars = []
        with self.canvas:
            for age in reversed(range(BARS)):
                Color(*theme.faded(theme.MIST, 1 - age / BARS))
                self._bars.append(Rectangle())
        self.bind(pos=self._place, size=self._place)

    def hear(self, level: float) -> None:
        """Add the newest loudness, from 0 to 1, and drop the oldest."""
        self._levels.append(level)
        self._place()

    def _place(self, *_: object) -> None:
        """Set each bar's position and height."""
        for place, (bar, level) in enumerate(zip(self._bars, self._levels, strict=True)):
            height = max(dp(3), self.height * level**0.6)
            bar.pos = round(self.center_x + dp(7) * (place - BARS / 2)), self.center_y - height / 2
            bar.size = dp(3), height
