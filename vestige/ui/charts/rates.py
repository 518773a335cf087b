"""A link's two rates, side by side and on one scale."""

from kivy.metrics import dp
from kivy.uix.widget import Widget
from msgspec.structs import astuple

from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import PatternKey
from vestige.core.patterns.links import Link
from vestige.core.patterns.window import FOLLOWS_HOURS
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block
from vestige.ui.theme import Colour, Style
from vestige.ui.widgets.layout import Column, Row, at_top
from vestige.ui.widgets.text import Text
from vestige.wording import lookup, say

SHARE = Style(theme.SANS, 28, grows=False)


def rates(key: PatternKey, link: Link, colour: Colour) -> Widget:
    """Return two gauges that compare how often a thing happens in a pattern's setting and out."""
    slots = {
        "label": key.label and key.label.shown,
        "after": key.after and key.after.shown,
        "weekday": key.weekday and key.weekday.title(),
        "block": key.block,
        "tags": say("app_patterns.rate.both").join(link.tags),
        "activity": link.activity,
        "hours": FOLLOWS_HOURS,
    }
    if link.sides:
        measure, inside, outside = astuple(link.sides)
    else:
        lines = lookup(f"app_patterns.rates.{link.test}")
        measure, inside, outside = (line.format(**slots) for line in lines)
    sides = (
        _rate_column(link.inside, inside, colour),
        _rate_column(link.outside, outside, theme.FAINT),
    )
    return Column(Text(measure, theme.ASIDE), Row(*sides, gap=theme.ROOM), gap=6)


def percent(rate: Rate) -> str:
    """Word a rate as a percentage, never rounding it to 0% or 100%."""
    if not rate.of:
        return say("app_patterns.rate.none")
    rounded = round(100 * rate.hits / rate.of)
    if rounded in (0, 100) and 0 < rate.hits < rate.of:
        return say(f"app_patterns.rate.{'most' if rounded else 'least'}")
    return f"{rounded}%"


def _rate_column(rate: Rate, where: str, colour: Colour) -> Widget:
    """Return one rate as a percentage, a gauge and a count."""
    count = say("app_patterns.rate.of", hits=rate.hits, of=rate.of)
    words = Column(Text(count, theme.BADGE), Text(where, theme.SMALL), gap=2)
    return at_top(Column(Text(percent(rate), SHARE), _Gauge(rate, colour), words, gap=6))


class _Gauge(Drawing):
    """A bar filled to a rate. Its whole length is 100%."""

    def __init__(self, rate: Rate, colour: Colour) -> None:
        super().__init__(dp(8))
        self._rate, self._colour = rate, colour

    def draw(self) -> None:
        """Draw the empty bar, and its filled part over it."""
        block(self.x, self.y, self.width, self.height, theme.LINE)
        if self._rate.hits:
            filled = self.width * self._rate.hits / self._rate.of
            block(self.x, self.y, filled, self.height, self._colour)
