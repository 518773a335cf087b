"""What the charts have in common: a canvas that follows its place, and a key to their marks."""

from collections.abc import Callable

from kivy.clock import Clock
from kivy.graphics import Color, PopMatrix, PushMatrix, Rectangle, SmoothEllipse, Translate
from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.theme import Colour
from vestige.ui.widgets.layout import Flow, Row, hugging
from vestige.ui.widgets.text import Text

DOT = 8


class Drawing(Widget):
    """The base of a chart: a widget that is redrawn when its size changes, and else just moved."""

    def __init__(self, height: float) -> None:
        super().__init__(size_hint_y=None, size=(0, height))
        self._redraw = Clock.create_trigger(self._clear_and_draw, -1)
        self._drawn_at, self._shift = (0, 0), Translate()
        self.canvas.before.add(PushMatrix())
        self.canvas.before.add(self._shift)
        self.canvas.after.add(PopMatrix())
        self.bind(pos=self._move, size=self._redraw)

    def draw(self) -> None:
        """Draw the chart on the canvas. Each chart defines this."""
        raise NotImplementedError

    def along(self, share: float) -> float:
        """Return the x that is `share` of the way across, with room for a dot at either end."""
        return float(self.x + dp(DOT / 2) + (self.width - dp(DOT)) * share)

    def _move(self, *_: object) -> None:
        """Shift what was drawn by whole pixels. A page that grows moves all that is above."""
        self._shift.xy = round(self.x - self._drawn_at[0]), round(self.y - self._drawn_at[1])

    def _clear_and_draw(self, _: float) -> None:
        """Clear the canvas, and call `draw` with it open."""
        self._drawn_at, self._shift.xy = (self.x, self.y), (0, 0)
        self.canvas.clear()
        with self.canvas:
            self.draw()


def dot(x: float, y: float, colour: Colour) -> None:
    """Draw a dot centred on x and y."""
    side = dp(DOT)
    Color(*colour)
    SmoothEllipse(pos=(x - side / 2, y - side / 2), size=(side, side))


def block(x: float, y: float, width: float, height: float, colour: Colour) -> None:
    """Draw a filled rectangle, on whole pixels so that its edges are sharp."""
    Color(*colour)
    Rectangle(pos=(round(x), round(y)), size=(max(round(width), 1), max(round(height), 1)))


class _LegendMark(Drawing):
    """One of a chart's marks, drawn alone for its legend."""

    def __init__(self, mark: Callable[[float, float], None]) -> None:
        super().__init__(dp(12))
        self.size_hint_x, self.width, self._mark = None, dp(DOT), mark

    def draw(self) -> None:
        """Draw the mark at the widget's centre."""
        self._mark(*self.center)


def chart_legend(*meanings: tuple[Callable[[float, float], None], str]) -> Widget:
    """Return a chart's legend, from pairs of a function that draws a mark and its meaning."""
    items = (
        hugging(Row(_LegendMark(mark), Text(words, theme.SMALL, hug=True), gap=6))
        for mark, words in meanings
    )
    flow = Flow(*items)
    flow.spacing = (dp(theme.ROOM), dp(theme.TIGHT))
    return flow
