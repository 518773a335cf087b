"""Compare: how often a label comes with something, or before and since a date."""

import datetime as dt
from collections.abc import Callable, Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.days import Compare, DayComparison, ListMarks
from vestige.api.tags import ListTags
from vestige.core.days.factors import (
    LABEL_PREFIX,
    TAG_PREFIX,
    FactFactor,
    label_of,
    parse_factor,
    tag_of,
)
from vestige.core.days.marks import MarkedDate
from vestige.core.moments import full_date
from vestige.core.patterns.pattern import Standing
from vestige.core.patterns.window import NAMED
from vestige.core.reading.readings import Label
from vestige.core.tags.suggestions import TagCount
from vestige.ui import theme
from vestige.ui.charts.rates import two_rates
from vestige.ui.parts.compared_days import ComparedDays, DaysListed
from vestige.ui.parts.date_picker import pick_date
from vestige.ui.parts.labels import label_options
from vestige.ui.phrasing import today
from vestige.ui.screen import Page
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, Chip, Chips
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Card, Column, Row
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

DAYS_DRAWN = 180
TAGS_OFFERED = 10


class CompareScreen(DatedPage[tuple[DayComparison, DaysListed]]):
    """Shows a question as two chips, and its answer over the whole diary beneath them."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, None)
        self._days, self._chips = ComparedDays(self), Column(pad=(theme.MARGIN, 0))
        self.head(Column(self.back_bar(_say("title")), self._chips))
        self._put(
            Compare(Label.CRASHED, FactFactor.SHORT_SLEEP, latest_days=DAYS_DRAWN, uneventful=True)
        )

    async def fetch(self) -> tuple[DayComparison, DaysListed]:
        """Return the engine's answer to the chosen comparison, and which of its days to list."""
        return await self.ask_once(self._question), self._days.listed

    def draw(self, state: tuple[DayComparison, DaysListed]) -> Iterator[Widget | None]:
        """Yield the answer, both rates, whether it could be chance, and the days."""
        found, _ = state
        clear = found.standing is Standing.CLEAR
        colour = theme.LABELS[found.key.label] if clear and found.key.label else theme.FAINT
        yield Text(found.text)
        verdict = Text(found.verdict, theme.ASIDE, theme.INK if clear else theme.AMBER)
        yield Card(
            verdict, two_rates(found.key, found.sides, found.inside, found.outside, colour), gap=14
        )
        if found.days:
            yield from self._days.draw(found.key, found.sides, found.days)
        if len(found.days) < found.inside.of + found.outside.of:
            yield Text(_say("latest", days=len(found.days)), theme.SMALL)

    def _put(self, question: Compare) -> None:
        """Make this the comparison: redraw its chips, empty the page and refresh it.

        A label that is compared with itself is always compared across to the next day.
        """
        if label_of(question.factor) == question.label:
            question = replace(question, next_day=True)  # on its own day it would always match
        self._question, self._days.listed = question, DaysListed()
        label = Chip(Label(question.label).shown, self._choose_label, glyph=Glyph.OPEN)
        against = self.opening(_FactorScreen, question, self._put)
        lags = (
            Chip(
                _say(name),
                partial(self._put, replace(question, next_day=lag)),
                lag is question.next_day,
            )
            for name, lag in (("same_day", False), ("next_day", True))
        )
        self._chips.hold(
            [
                Chips(label, Chip(_against_words(question), against, glyph=Glyph.OPEN)),
                Chips(*lags) if question.factor else None,
            ]
        )
        self.clear()
        self.dim_and_refresh()

    def _choose_label(self) -> None:
        """Open a sheet in which to choose the label to compare."""

        def choose(label: Label) -> None:
            self.shell.dismiss_sheet()
            self._put(replace(self._question, label=label))

        options = label_options(self._question.label, choose, NAMED)
        self.shell.show_sheet(_say("which_label"), *options)


class _FactorScreen(Page[tuple[list[MarkedDate], list[TagCount]]]):
    """Offers what a label can be compared with: a fact, a date, a tag or word, or another label."""

    def __init__(self, shell: Shell, question: Compare, chosen: Callable[[Compare], None]) -> None:
        super().__init__(shell)
        self._question, self._chosen = question, chosen
        self.top_bar.hold([self.back_bar(_say("against", label=Label(question.label).shown))])

    async def fetch(self) -> tuple[list[MarkedDate], list[TagCount]]:
        """Load the marked dates and the commonest tags."""
        tags = (await self.ask(ListTags())).tags[:TAGS_OFFERED]
        return await self.ask(ListMarks()), tags

    def draw(self, state: tuple[list[MarkedDate], list[TagCount]]) -> Iterator[Widget]:
        """Yield a group of chips for each kind of thing."""
        marks, tags = state

        def factors(*each: str) -> Widget:
            return Chips(*(Chip(_factor_words(f), partial(self._against, f)) for f in each))

        async def choose_typed() -> None:
            if field.text.strip():
                self._against(parse_factor(TAG_PREFIX + field.text))

        yield Column(overline(_say("groups.facts")), factors(*FactFactor), gap=theme.TIGHT)
        other_date: Action = partial(pick_date, self.shell, _say("pick"), today(), self._around)
        dates = [Chip(mark.name, partial(self._around, mark.date)) for mark in marks[::-1]]
        dates.append(Chip(_say("pick"), other_date))
        yield Column(overline(_say("groups.dates")), Chips(*dates), gap=theme.TIGHT)
        field, typed = TextField(hint=_say("word")), self.task_action(choose_typed)
        field.bind(on_text_validate=lambda _: typed())
        yield Column(
            overline(_say("groups.tags")),
            Chips(
                *(Chip(tag.shown, partial(self._against, TAG_PREFIX + tag.name)) for tag in tags)
            ),
            Row(boxed(field), Button(_say("title"), typed), gap=12),
            gap=theme.TIGHT,
        )
        others = (LABEL_PREFIX + label for label in NAMED)
        yield Column(overline(_say("groups.labels")), factors(*others), gap=theme.TIGHT)

    def _against(self, factor: str) -> None:
        """Choose to compare days with and without a factor; for alcohol, the days after."""
        next_day = factor == FactFactor.ALCOHOL  # drink comes late in its own day
        self._choose(replace(self._question, factor=factor, next_day=next_day, around=None))

    def _around(self, date: dt.date) -> None:
        """Choose to compare the days before and after a date."""
        self._choose(replace(self._question, factor=None, next_day=False, around=f"{date}"))

    def _choose(self, question: Compare) -> None:
        """Close this screen and pass on the question."""
        self.shell.close(self)
        self._chosen(question)


def _against_words(question: Compare) -> str:
    """Name what a question compares its label with."""
    if question.around:
        return _say("around", date=full_date(dt.date.fromisoformat(question.around)))
    return _factor_words(question.factor or "")


def _factor_words(factor: str) -> str:
    """Return the name to show for a factor: a tag, a label or a fact."""
    if tag := tag_of(factor):
        return tag.replace("-", " ")
    other = label_of(factor)
    return other.shown if other else _say(f"factors.{factor}")


def _say(key: str, **slots: object) -> str:
    """Return a line of this screen's wording, with its blanks filled."""
    return say(f"app_days.compare.{key}", **slots)
