"""Containers. Each is as wide as its parent allows, and as tall as what it holds."""

from collections.abc import Iterable, Sequence
from typing import Any

from kivy.graphics import Color, Rectangle, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.stacklayout import StackLayout
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.theme import Colour

Padding = Sequence[float]  # all round; or sides, then ends; or left, top, right, bottom


def paint(widget: Widget, colour: Colour, radius: float = 0) -> Any:
    """Give a widget a background. Returns the instruction whose `rgba` recolours it."""
    with widget.canvas.before:
        ink = Color(*colour)
        shape = SmoothRoundedRectangle() if radius else Rectangle()

    def follow(*_: object) -> None:
        shape.pos, shape.size = [round(n) for n in widget.pos], [round(n) for n in widget.size]
        if radius:
            shape.radius = [max(1, min(dp(radius), *(side / 2 for side in widget.size)))]

    widget.bind(pos=follow, size=follow)
    follow()
    return ink


class _Container(Widget):
    """The base of the containers: it takes its children at once, and fits its height to them."""

    def __init__(self, *children: Widget | None, gap: float = 0, pad: Padding = (0,)) -> None:
        # With no width until a parent gives one, text isn't laid out twice.
        super().__init__(size_hint_y=None, width=0, spacing=dp(gap), padding=[dp(n) for n in pad])
        self.fbind("minimum_height", self._fit)
        self.hold(children)

    def apply_class_lang_rules(self, *_: object, **__: object) -> None:
        """Skip the stock Kivy styles, which go by class name and would restyle our Button."""

    def hold(self, children: Iterable[Widget | None]) -> None:
        """Replace the container's children. Any that is None is left out."""
        self.clear_widgets()
        for child in children:
            if child is not None:
                self.add_widget(child)
        self._fit()

    def _fit(self, *_: object) -> None:
        """Set the height to what the children need, unless the parent decides it."""
        if self.size_hint_y is None:
            self.height = max(self.minimum_height, self.size_hint_min_y or 0)


class Column(_Container, BoxLayout):
    """A container that stacks its children from top to bottom."""

    def __init__(self, *children: Widget | None, gap: float = 0, pad: Padding = (0,)) -> None:
        super().__init__(*children, gap=gap, pad=pad)
        self.orientation = "vertical"


class Row(_Container, BoxLayout):
    """A container that sets its children side by side. Those with no width share what is left."""

    def add_widget(self, child: Widget) -> None:
        """Add a child, centred vertically unless it has a position of its own."""
        child.pos_hint = child.pos_hint or {"center_y": 0.5}
        super().add_widget(child)


class Flow(_Container, StackLayout):
    """A container that wraps its children like words. Each needs a width of its own."""


class Card(Column):
    """A padded column on a rounded background."""

    def __init__(self, *children: Widget | None, gap: float = theme.GAP) -> None:
        super().__init__(*children, gap=gap, pad=(theme.ROOM + 2, theme.ROOM))
        paint(self, theme.SURFACE, theme.RADIUS)


def hugging(box: Widget) -> Widget:
    """Make a container only as wide as what it holds, and return it."""
    box.size_hint_x = None
    box.fbind("minimum_width", box.setter("width"))
    return box


def filling(widget: Widget) -> Widget:
    """Make a widget take the height that its column has to spare, and return it."""
    widget.size_hint_y = 1
    return widget


def at_top(widget: Widget) -> Widget:
    """Align a widget with the top of its row, and return it."""
    widget.pos_hint = {"top": 1}
    return widget


def centred(widget: Widget) -> Widget:
    """Centre a widget across its parent, and return it."""
    widget.pos_hint = {"center_x": 0.5}
    return widget


def space(height: float = 0) -> Widget:
    """Return an empty widget: a gap in a column, or the spare width in a row."""
    return Widget(size_hint_y=None, height=dp(height))


def divider() -> Widget:
    """Return a thin horizontal line."""
    line = space(1)
    paint(line, theme.RAISED)
    return line
