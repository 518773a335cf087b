"""Scrolling, measured from the top. Kivy's ScrollView jumps whenever its content grows."""

from collections import deque
from collections.abc import Callable
from typing import Any

from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, Rectangle, ScissorPop, ScissorPush
from kivy.metrics import dp
from kivy.properties import NumericProperty
from kivy.uix.relativelayout import RelativeLayout
from kivy.uix.widget import Widget

from vestige.ui import theme

SLOP = 10  # how far a finger may drift and still be tapping
WHEEL_STEP = 64
SPARE_ROWS = 32


class Scroll(Widget):
    """A vertical scrolling area, moved by finger or wheel. `offset` is measured from the top."""

    offset = NumericProperty(0)

    def __init__(self, content: Widget | None = None) -> None:
        super().__init__(width=0)
        with self.canvas.before:  # not a stencil, which the smoothed edges of shapes escape
            self._clip = ScissorPush()
        with self.canvas.after:
            ScissorPop()
            Color(*theme.LINE)
            self._thumb = Rectangle(size=(0, 0))
        self._frame = RelativeLayout(size=(0, 0))
        self._motion = ScrollEffect(min=0, max=0)
        self._motion.fbind("scroll", self.setter("offset"))
        self.add_widget(self._frame)
        self.bind(pos=self._place, size=self._place, offset=self._place)
        self.content = Widget(height=0)
        self.inert = False  # while it is, the content scrolls but takes no taps
        if content is not None:
            self.hold(content)

    def hold(self, content: Widget) -> None:
        """Replace the content, keeping the scroll position."""
        self.content = content
        self._frame.clear_widgets()
        self._frame.add_widget(content)
        content.fbind("height", self._place)
        self._place()

    def scroll_to(self, offset: float) -> None:
        """Jump to `offset` pixels from the top, or as near as the content allows."""
        self._motion.velocity = 0
        self._motion.value = min(max(offset, 0), self._motion.max)

    def reveal(self, widget: Widget) -> None:
        """Scroll just enough for a widget to be clear of the bottom edge."""
        hidden = self.to_window(*self.pos)[1] + dp(SLOP) - widget.to_window(*widget.pos)[1]
        self.scroll_to(self.offset + max(hidden, 0))

    def _place(self, *_: object) -> None:
        """Position the content, its clipping and the scroll bar for the current offset."""
        tall = self.content.height
        self._motion.max = max(tall - self.height, 0)
        if self.offset > self._motion.max:
            self.scroll_to(self._motion.max)
        self._frame.size = self.width, tall
        self._frame.pos = round(self.x), round(self.top - tall + self.offset)
        clip = self._clip
        clip.x, clip.y, clip.width, clip.height = (
            max(round(n), 0) for n in (*self.pos, *self.size)
        )
        self._thumb.size = 0, 0
        if tall > self.height:
            length = max(self.height**2 / tall, dp(32))
            travelled = (self.height - length) * self.offset / self._motion.max
            self._thumb.pos = self.right - dp(5), self.top - length - travelled
            self._thumb.size = dp(2), length

    def on_touch_down(self, touch: Any) -> bool:
        """Scroll for a wheel. For a finger, stop any coasting or else pass the touch on."""
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            steps = {"scrollup": 1, "scrolldown": -1}.get(touch.button, 0)
            self.scroll_to(self.offset + steps * dp(WHEEL_STEP))
            return True
        coasting = abs(self._motion.velocity) > dp(100)
        self._motion.velocity = 0
        touch.grab(self)
        return coasting or self.inert or super().on_touch_down(touch) or True

    def on_touch_move(self, touch: Any) -> bool:
        """Scroll with the finger, once it has moved too far to be a tap."""
        if touch.grab_current is not self:
            return False
        if "scrolling" in touch.ud:
            self._motion.update(touch.y)
        elif abs(touch.y - touch.oy) > dp(SLOP):
            touch.ud["scrolling"] = True
            self._motion.start(touch.y)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        """Let the content coast when the finger lifts."""
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        if "scrolling" in touch.ud:
            self._motion.stop(touch.y)
        return True


class LongList(Scroll):
    """Rows of one height. Only those in sight exist, so the length of the list costs nothing."""

    def __init__(self, height: float, row_at: Callable[[int], Widget | None]) -> None:
        """`row_at` gives None for a row that isn't known yet; `redraw` asks for it again."""
        self._row_height, self._row_at = round(height), row_at
        self._rows: dict[int, Widget] = {}
        self._count = 0
        # Rows gone from sight, to be used again: collecting widgets costs whole frames.
        self.spare: deque[Widget] = deque(maxlen=SPARE_ROWS)
        super().__init__(Widget(size_hint_y=None, height=0))
        self.bind(offset=self._fill, size=self._fill)

    @property
    def in_sight(self) -> range:
        """The indexes of the rows that the visible area covers."""
        first = int(self.offset // self._row_height)
        return range(first, first + int(self.height // self._row_height) + 2)

    def redraw(self, count: int, changed: Callable[[int], bool]) -> None:
        """Set the number of rows, and rebuild those for which `changed(index)` is true."""
        for index in [index for index in self._rows if changed(index)]:
            self._retire(index)
        self._count = count
        self.content.height = count * self._row_height
        self._fill()

    def _retire(self, index: int) -> None:
        """Remove a row, and save its widget for reuse."""
        self.spare.append(row := self._rows.pop(index))
        self.content.remove_widget(row)

    def _fill(self, *_: object) -> None:
        """Create and position the rows in sight, and remove the rest."""
        wanted = [index for index in self.in_sight if index < self._count]
        for index in self._rows.keys() - wanted:
            self._retire(index)
        for index in wanted:
            if index not in self._rows and (row := self._row_at(index)) is not None:
                self._rows[index] = row
                self.content.add_widget(row)
        for index, row in self._rows.items():
            row.size = self.width, self._row_height
            row.y = self.content.height - (index + 1) * self._row_height
