"""The week's map: a row for each weekday, and in it a bar for each hour."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from vestige.core.patterns.charts import Cell
from vestige.core.reading.readings import Label
from vestige.ui import theme
from vestige.ui.charts.drawing import DOT, Drawing, block, chart_legend
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.layout import Column, Row, space
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import amount, lookup, say

HOURS = 24
NAMED_HOURS = range(0, HOURS, 6)
BARS = 42
LEFT, RIGHT, ONWARD = 32, 26, 14  # in sp: room for a weekday's name, its count and its arrow


def with_label(cells: Sequence[Cell], label: Label | None) -> list[Cell]:
    """Return the map's cells that have this label, or all of them for None."""
    return [cell for cell in cells if label in (None, cell.label)]


def entries_in(cells: Sequence[Cell]) -> list[str]:
    """Return the ids of all the entries in these cells."""
    return [entry for cell in cells for entry in cell.entries]


def hour_map(
    cells: Sequence[Cell], label: Label | None, opening: Callable[[str, list[str]], Action]
) -> Widget:
    """Return a chart of entries by weekday and hour, whose rows lead to their entries.

    The label's entries (with None, all) are solid and the rest outlined. `opening` takes a
    weekday's name and the ids of its solid entries, and returns the action for a tap on that row.
    """
    colour = theme.LABELS[label] if label else theme.SOFT
    chosen = with_label(cells, label)
    totals, solid = _by_hour(cells), _by_hour(chosen)
    tallest = max(totals.values())

    def row(weekday: int, name: str) -> Widget:
        heights = [
            (solid[weekday, hour] / tallest, totals[weekday, hour] / tallest)
            for hour in range(HOURS)
        ]
        entries = entries_in([cell for cell in chosen if cell.weekday == weekday])
        count = Text(f"{len(entries)}", theme.BADGE, align="right")
        parts = _with_width(Text(name[:3], theme.SMALL), LEFT), _HourBars(heights, colour)
        if not entries:
            return Row(*parts, _with_width(count, RIGHT), _with_width(space(), ONWARD), gap=2)
        end = _with_width(count, RIGHT), Icon(Glyph.ONWARD, theme.FAINT, ONWARD)
        said = say("app_patterns.week.day", weekday=name, entries=amount(len(entries), "entry"))
        return Tap(opening(name, entries), *parts, *end, gap=2, name=said)

    hours = (Text(f"{hour:02}:00", theme.SMALL) for hour in NAMED_HOURS)
    axis = Row(*hours)
    axis.padding = (sp(LEFT) + dp(2), dp(2), sp(RIGHT + ONWARD) + dp(4), dp(theme.GAP))
    scale = Text(say("app_patterns.week.tallest", entries=amount(tallest, "entry")), theme.SMALL)
    rows = (row(*numbered) for numbered in enumerate(lookup("names.weekdays")))
    return Column(*rows, axis, Column(_legend(label, colour), scale, gap=theme.TIGHT))


def _legend(label: Label | None, colour: Colour) -> Widget:
    """Return the legend for the solid and the outlined bars."""
    solid = partial(_legend_bar, colour=colour)
    if label is None:
        return chart_legend((solid, say("app_patterns.week.everything")))
    return chart_legend((solid, label.shown), (_legend_bar, say("app_patterns.week.others")))


def _by_hour(cells: Sequence[Cell]) -> Counter[tuple[int, int]]:
    """Count the entries in each weekday and hour."""
    return Counter((cell.weekday, cell.hour) for cell in cells for _ in cell.entries)


def _with_width(widget: Widget, width: float) -> Widget:
    """Give a widget a fixed width in sp, and return it."""
    widget.size_hint_x, widget.width = None, sp(width)
    return widget


def _bar(x: float, y: float, width: float, height: float, colour: Colour | None) -> None:
    """Draw one bar: filled with a colour, or else outlined."""
    x, y, width, height, edge = map(round, (x, y, width, max(height, dp(3)), dp(1)))
    block(x, y, width, height, colour or theme.faded(theme.FAINT, 0.7))
    if colour is None:
        block(x + edge, y + edge, width - 2 * edge, height - 2 * edge, theme.NIGHT)


def _legend_bar(x: float, y: float, colour: Colour | None = None) -> None:
    """Draw a small bar for the legend, centred on x and y."""
    _bar(x - dp(DOT / 2), y - dp(6), dp(DOT), dp(12), colour)


class _HourBars(Drawing):
    """One weekday's 24 bars. Each has a solid and a whole height, as shares of the tallest."""

    def __init__(self, heights: Sequence[tuple[float, float]], colour: Colour) -> None:
        super().__init__(dp(theme.TOUCH))
        self._heights, self._colour = heights, colour

    def draw(self) -> None:
        """Draw the grid lines, and each hour's outlined and solid bars."""
        step, floor = self.width / HOURS, self.y + dp(1)
        for hour in NAMED_HOURS:
            block(self.x + hour * step - dp(2), self.y, dp(1), self.height, theme.RAISED)
        block(self.x - dp(2), self.y, self.width + dp(2), dp(1), theme.LINE)
        for hour, (solid, whole) in enumerate(self._heights):
            for share, colour in ((whole * (whole > solid), None), (solid, self._colour)):
                if share:
                    _bar(self.x + hour * step, floor, step - dp(3), share * dp(BARS), colour)
