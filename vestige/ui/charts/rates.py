"""A link's two rates, side by side and on one scale."""

from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import PatternKey
from vestige.core.patterns.links import Link, Sides
from vestige.core.patterns.window import FOLLOWS_HOURS
from vestige.core.words import spaced
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block
from vestige.ui.theme import Colour, Style
from vestige.ui.widgets.layout import Column, Row, at_top
from vestige.ui.widgets.text import Text
from vestige.wording import lookup, say

SHARE = Style(theme.SANS, 28, grows=False)


def rates(key: PatternKey, link: Link, colour: Colour) -> Widget:
    """Return two gauges side by side: a link's rate where its pattern applies, and elsewhere."""
    slots = {
        "label": key.label and key.label.shown,
        "after": key.after and key.after.shown,
        "weekday": key.weekday and key.weekday.title(),
        "block": key.block,
        "tags": say("app_patterns.rate.both").join(map(spaced, link.tags)),
        "activity": link.activity,
        "hours": FOLLOWS_HOURS,
    }
    lines = () if link.sides else lookup(f"app_patterns.rates.{link.test}")
    sides = link.sides or Sides(*(line.format(**slots) for line in lines))
    return two_rates(key, sides, link.inside, link.outside, colour)


def two_rates(key: PatternKey, sides: Sides, inside: Rate, outside: Rate, colour: Colour) -> Widget:
    """Return two gauges side by side, under what they measure."""
    pairs = _in_order(key, sides, inside, outside, colour)
    columns = Row(*(_rate_column(*pair) for pair in pairs), gap=theme.ROOM)
    return Column(Text(sides.measure, theme.ASIDE), columns, gap=6)


def rate_bars(key: PatternKey, link: Link, colour: Colour) -> Widget | None:
    """Return a link's two rates as stacked gauges with percentages, to go under its sentence.

    Returns None if the link has no `sides`, the words that name what it compares.
    """

    def bar(rate: Rate, where: str, colour: Colour) -> Widget:
        if key.factor and where != say("days.other_days"):
            where = say("app_patterns.rate.on_days", side=where)
        words = Row(Text(where, theme.SMALL), Text(percent(rate), theme.BADGE, hug=True), gap=12)
        return Column(words, _Gauge(rate, colour), gap=3)

    if link.sides is None:
        return None
    pairs = _in_order(key, link.sides, link.inside, link.outside, colour)
    return Column(*(bar(*pair) for pair in pairs), gap=theme.GAP, pad=(0, 0, 0, theme.GAP))


def _in_order(
    key: PatternKey, sides: Sides, inside: Rate, outside: Rate, colour: Colour
) -> list[tuple[Rate, str, Colour]]:
    """Return both rates, each with its words and colour, `inside` first.

    For a comparison around a date, `outside` comes first, so that "before" leads "since".
    """
    pairs = [(inside, sides.inside, colour), (outside, sides.outside, theme.FAINT)]
    return pairs[::-1] if key.since else pairs


def percent(rate: Rate) -> str:
    """Word a rate as a whole percentage, or as a dash if it has no cases.

    One that would only round to 0% or 100% is given as "<1%" or ">99%".
    """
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
