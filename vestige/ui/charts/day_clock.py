"""A day as a row: its night's sleep, and its doses, exercise and episodes along the clock."""

import datetime as dt
from collections.abc import Callable, Iterable
from functools import partial

from kivy.graphics import Color, Line, Triangle
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from vestige.core.days.day import Day, DayItem, minute_of_day
from vestige.core.days.factors import FactFactor, facts_for, stated_sleep
from vestige.core.moments import weekday_name
from vestige.core.parsing.days import DAY_BEGINS
from vestige.core.reading.readings import ItemKind
from vestige.ui import theme
from vestige.ui.charts.drawing import DOT, Drawing, block, chart_legend, dot
from vestige.ui.phrasing import today
from vestige.ui.widgets.layout import Row
from vestige.ui.widgets.text import Text
from vestige.wording import say

Marker = Callable[[float, float], None]

DATE_WIDTH, SLEEP_WIDTH, ROW_HEIGHT = 52, 40, 21  # in sp
UNTIMED_WIDTH = 50  # dp at the right, for what has no time
HOURS = (6, 12, 18, 24)


def clock_axis() -> Widget:
    """Return the headings that stand over the rows: sleep, the hours, and no time."""
    hours = _AxisLabels()
    untimed = Text(say("app_days.axis.untimed"), theme.TAB, align="center")
    untimed.size_hint_x, untimed.width = None, dp(UNTIMED_WIDTH)
    sleep = _fixed(Text(say("app_days.axis.sleep"), theme.TAB), SLEEP_WIDTH)
    return Row(_fixed(Widget(size_hint_y=None, height=0), DATE_WIDTH), sleep, hours, untimed)


def clock_row(date: dt.date, day: Day | None) -> Widget:
    """Return a day's row: its date, its sleep (amber if short), and markers along its clock.

    A day of which nothing is known has only its date and the hours' lines.
    """
    colour = theme.MIST if date == today() else theme.SOFT if day else theme.FAINT
    name = Text(f"{weekday_name(date)[:3]} {date.day}", theme.SMALL, colour)
    short = day and facts_for(FactFactor.SHORT_SLEEP, day)
    sleep = Text(_sleep_words(day), theme.BADGE if short else theme.SMALL)
    sleep.color = theme.AMBER if short else theme.SOFT
    return Row(_fixed(name, DATE_WIDTH), _fixed(sleep, SLEEP_WIDTH), _Clock(day))


def clock_legend(days: Iterable[Day]) -> Widget:
    """Return a key to the markers that these days use."""
    used = dict(filter(None, (_marker(each) for day in days for each in _items(day))))
    return chart_legend(*((used[name], name) for name in sorted(used)))


def _items(day: Day) -> tuple[DayItem, ...]:
    """Return a day's facts, then its episodes."""
    return *day.facts, *day.episodes


def _sleep_words(day: Day | None) -> str:
    """Return the hours or else the quality of a day's stated sleep, or "" if none."""
    for night in stated_sleep(day) if day else ():
        if (hours := night.item.hours) is not None:
            return say("items.chip.hours", hours=round(hours, 1))
        return say(f"app_days.sleep.{night.item.quality}")
    return ""


def _fixed(widget: Widget, width: float) -> Widget:
    """Give a widget a fixed width in scaled pixels, and return it."""
    widget.size_hint_x, widget.width = None, sp(width)
    return widget


def _marker(each: DayItem) -> tuple[str, Marker] | None:
    """Return an item's name in the legend, and the function that draws its marker.

    Only an episode, a dose (taken or missed) and exercise that was done have one; others give None.
    """
    item = each.item
    if item.label:
        return item.label.shown, partial(dot, colour=theme.LABELS[item.label])
    if item.kind is ItemKind.DOSE:
        missed = item.taken is False
        return say(
            f"app_days.key.{'missed' if missed else 'dose'}"
        ), _draw_cross if missed else _draw_tick
    if item.kind is ItemKind.EXERCISE and item.taken is not False:
        return say("app_days.key.exercise"), _draw_peak
    return None


def _draw_tick(x: float, y: float) -> None:
    """Draw an upright bar centred on a point, on the open canvas."""
    block(x - dp(1.5), y - dp(6), dp(3), dp(12), theme.INK)


def _draw_cross(x: float, y: float) -> None:
    """Draw an X centred on a point, on the open canvas."""
    arm = dp(3.5)
    Color(*theme.INK)
    for rise in (arm, -arm):
        Line(points=(x - arm, y - rise, x + arm, y + rise), width=dp(1.05))


def _draw_peak(x: float, y: float) -> None:
    """Draw a triangle centred on a point, on the open canvas."""
    Color(*theme.MIST)
    Triangle(points=(x - dp(5), y - dp(4), x + dp(5), y - dp(4), x, y + dp(5)))


def _across(minute: int) -> float:
    """Return how far along a day's line a minute falls, from 0 to 1.

    The line starts at the hour DAY_BEGINS, so the small hours are counted on past 24:00.
    """
    return (minute - 60 * DAY_BEGINS) / (24 * 60)


class _Clock(Drawing):
    """A day's line from one dawn to the next, with the untimed markers to the right of it."""

    def __init__(self, day: Day | None) -> None:
        super().__init__(sp(ROW_HEIGHT))
        self._day = day

    def draw(self) -> None:
        """Draw the hours, the line and the markers."""
        length, y = self.width - dp(UNTIMED_WIDTH), self.center_y
        for hour in HOURS:
            block(self.x + length * _across(60 * hour), self.y, 1, self.height, theme.RAISED)
        if self._day is None:
            return
        block(self.x, y, length - dp(DOT / 2), dp(1), theme.LINE)
        timed, untimed = [], []
        for each in _items(self._day):
            if marker := _marker(each):
                if each.item.time is None or not each.time_told:
                    untimed.append(marker[1])
                else:
                    timed.append((_across(minute_of_day(each.item.time)), marker[1]))
        for share, mark in timed:
            mark(self.x + length * share, y)
        step = min(dp(DOT + 4), dp(UNTIMED_WIDTH - DOT) / max(len(untimed), 1))
        for number, mark in enumerate(untimed):
            mark(self.x + length + dp(DOT) + number * step, y)


class _AxisLabels(Widget):
    """The hours' numbers, each over its line."""

    def __init__(self) -> None:
        super().__init__(size_hint_y=None, height=dp(16))
        self._labels = {hour: Text(f"{hour:02}", theme.TAB, hug=True) for hour in HOURS}
        for label in self._labels.values():
            label.fbind("size", self._place)
            self.add_widget(label)
        self.bind(pos=self._place, size=self._place)

    def _place(self, *_: object) -> None:
        """Move each hour's label to its position along the axis."""
        for hour, label in self._labels.items():
            label.x = round(self.x + self.width * _across(60 * hour) - label.width / 2)
            label.y = round(self.center_y - label.height / 2)
