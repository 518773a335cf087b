"""The days behind a finding or a comparison, each with the user's words for both halves."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import partial

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.core.days.factors import label_of, tag_of
from vestige.core.patterns.across_days.evidence import EvidenceDay
from vestige.core.patterns.identity import PatternKey, TimedFrom
from vestige.core.patterns.links import Sides
from vestige.core.patterns.quotes import PatternQuote
from vestige.ui import theme
from vestige.ui.charts.day_grid import DayGrid
from vestige.ui.phrasing import day, dotted, quoted
from vestige.ui.screen import Screen
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.controls import Button, LinkRow, Tap
from vestige.ui.widgets.layout import Column, at_top, divider
from vestige.ui.widgets.text import Icon, Text, overline
from vestige.wording import amount, say

AT_A_TIME = 8


class DaysListed(Struct, frozen=True):
    """Which side's days are listed, and how many. With no side, the one that has the label most."""

    inside: bool | None = None
    count: int = AT_A_TIME


class ComparedDays:
    """Draws both sides' days for a screen, and remembers which of them the user is reading."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.listed = DaysListed()

    def draw(self, key: PatternKey, sides: Sides, days: Sequence[EvidenceDay]) -> Iterator[Widget]:
        """Yield a grid of squares for each side, and then the chosen side's days, newest first.

        The days come a few at a time, with a button for more. A side with no days is left out.
        """
        colour = theme.LABELS[key.label] if key.label else theme.AMBER
        both = {side: [each for each in days if each.inside is side] for side in (True, False)}
        chosen = self.listed.inside
        if chosen is None:
            chosen = not key.since or _share(both[True]) >= _share(both[False])
        name = key.label.shown if key.label else ""
        about = Text(say("app_days.compared.key", label=name), theme.SMALL)
        yield Column(overline(say("app_days.compared.title")), about, gap=6, pad=(0, 12, 0, 0))
        for side in (False, True) if key.since else (True, False):
            if both[side]:
                words = _side_words(key, sides.inside if side else sides.outside, len(both[side]))
                yield self._side(side, words, both[side], colour, side is chosen)
        listed = both[chosen][::-1]
        for each in listed[: self.listed.count]:
            yield self._day(key, each, name, colour)
        if len(listed) > self.listed.count:
            more = partial(self._list, DaysListed(chosen, self.listed.count + AT_A_TIME))
            yield Button(say("app.more"), more, wide=True)

    def _side(
        self, inside: bool, words: str, days: Sequence[EvidenceDay], colour: Colour, chosen: bool
    ) -> Widget:
        """Return one side's squares, which a tap chooses to list."""
        mark = Icon(Glyph.CHOSEN, theme.MIST) if chosen else Icon(Glyph.UNCHOSEN, theme.FAINT)
        heading = Text(words, theme.ASIDE, theme.INK)
        grid = Column(heading, DayGrid([bool(each.label) for each in days], colour), gap=theme.GAP)
        return Tap(partial(self._list, DaysListed(inside)), at_top(mark), grid, gap=12)

    def _day(self, key: PatternKey, told: EvidenceDay, label: str, colour: Colour) -> Widget:
        """Return a day's date, with its last quote for the factor and its last for the label.

        A day without the label says so instead, in a link to its last entry.
        """
        factor = _factor_name(key)
        if key.lag:
            factor = dotted(factor, day(told.date - dt.timedelta(key.lag)))
        halves = [self._half(factor, theme.SOFT, quote) for quote in told.factor[-1:]]
        halves += [self._half(label, colour, quote) for quote in told.label[-1:]]
        if not told.label:
            unsaid = Text(say("app_days.compared.unsaid", label=label), theme.SMALL)
            halves.append(LinkRow(self._screen.opening_entry(told.entries[-1]), unsaid))
        heading = Text(day(told.date), theme.HEADING)
        return Column(Column(divider(), heading, gap=14), *halves)

    def _half(self, name: str, colour: Colour, quote: PatternQuote) -> Widget:
        """Build a row with a name and a quote, or a note if it is withheld. It opens the entry."""
        if quote.text:
            words = Text(quoted(quote.text), theme.QUOTE)
        else:
            words = Text(say("app.pattern.quiet"), theme.ASIDE)
        link = LinkRow(
            self._screen.opening_entry(quote.entry), Text(name, theme.BADGE, colour), words
        )
        link.padding = (0, link.padding[1], 0, 0)
        return link

    def _list(self, listed: DaysListed) -> None:
        """Choose which days are listed, and refresh the screen."""
        self.listed = listed
        self._screen.refresh_soon()


def _side_words(key: PatternKey, side: str, days: int) -> str:
    """Word how many days a side has: "19 days after under 6 hours' sleep"."""
    if side == say("days.other_days"):
        return say("app_days.compared.others", days=amount(days, "other_day"))
    form = "timed" if key.timed_from else "side"
    return say(f"app_days.compared.{form}", days=amount(days, "day"), side=side)


def _share(days: Sequence[EvidenceDay]) -> float:
    """Return the fraction of the days that have the label, or 0 if there are none."""
    return sum(bool(each.label) for each in days) / max(len(days), 1)


def _factor_name(key: PatternKey) -> str:
    """Return the name to show for a pattern's factor (a tag, label or fact), or "" if none."""
    if tag := tag_of(key.factor):
        return tag.replace("-", " ")
    if other := label_of(key.factor):
        return other.shown
    if key.timed_from is TimedFrom.DOSE:
        return say("items.kinds.dose")
    return say(f"app_days.halves.{key.factor}") if key.factor else ""
