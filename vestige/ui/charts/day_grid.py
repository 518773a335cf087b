"""The days on one side of a comparison: a square each, filled if the day has the label."""

from collections.abc import Sequence
from math import ceil

from kivy.metrics import dp

from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block
from vestige.ui.theme import Colour

STEP, GAP = 15, 3


class DayGrid(Drawing):
    """Squares in reading order, oldest first. It is as tall as they need."""

    def __init__(self, filled: Sequence[bool], colour: Colour) -> None:
        self._filled, self._colour = filled, colour
        super().__init__(dp(STEP))

    def on_width(self, *_: object) -> None:
        """Take the height of the rows that this width makes."""
        self.height = dp(STEP) * ceil(len(self._filled) / self._across)

    def draw(self) -> None:
        """Draw a square for each day."""
        side = dp(STEP - GAP)
        for number, filled in enumerate(self._filled):
            row, column = divmod(number, self._across)
            x, y = self.x + column * dp(STEP), self.top - row * dp(STEP) - side
            block(x, y, side, side, self._colour if filled else theme.LINE)

    @property
    def _across(self) -> int:
        """Return how many days fit in one row of the grid, which is at least seven."""
        return max(int((self.width + dp(GAP)) // dp(STEP)), 7)
