"""The page for a doctor: seen as it will be printed, changed, and only then saved or shared."""

import datetime as dt
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kivy.metrics import dp
from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.events import EntriesDeleted
from vestige.api.report import MakeReport, Report, SaveReport
from vestige.core.errors import Refused
from vestige.core.moments import short_date
from vestige.core.report.offers import MOST_QUOTES
from vestige.core.report.sheets import ReportSheet
from vestige.core.report.summary import ReportPicks
from vestige.ui import theme
from vestige.ui.charts.paper import Paper
from vestige.ui.parts.date_picker import pick_date
from vestige.ui.paths import Purpose, display_path
from vestige.ui.phone_dialogs import share_button
from vestige.ui.phrasing import day, error_message, quoted, today
from vestige.ui.screen import footing
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, Chips, Disclosure, Tap, Weight
from vestige.ui.widgets.layout import Column, at_top, divider, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Icon, Text, overline
from vestige.wording import lookup, say

# What was asked, the page or why there is none, and which section under it is open.
_ReportState = tuple[MakeReport, Report | str, str | None]


class ReportScreen(DatedPage[_ReportState]):
    """Draws the page's sheets, with its period above and what can be added to it beneath."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, None)
        self._asked, self._sheets = MakeReport(), list[ReportSheet]()
        self._open: str | None = None
        self.head(self.back_bar(_say("title")))
        self._offer_to_save([])

    def forget(self, deleted: EntriesDeleted) -> None:
        """Blank the page, and unpick any quote that has gone."""
        super().forget(deleted)
        picks = self._asked.picks
        gone = picks.quotes if deleted.entries is None else deleted.entries
        quotes = tuple(entry for entry in picks.quotes if entry not in gone)
        self._asked = replace(self._asked, picks=replace(picks, quotes=quotes))

    def blank(self) -> None:
        """Show nothing, and so offer nothing to save."""
        super().blank()
        self._offer_to_save([])

    async def fetch(self) -> _ReportState:
        """Return the request, the report made from it or why it can't be, and the open section."""
        asked = self._asked
        try:
            return asked, await self.ask_once(asked), self._open
        except Refused as why:
            return asked, error_message(why), None

    async def refresh(self) -> None:
        """Refresh, and offer to save only the sheets that are now in sight."""
        await super().refresh()
        asked, report, _ = self._drawn[0] if self._drawn else (None, "", None)
        is_current = asked == self._asked
        self._offer_to_save(report.sheets if isinstance(report, Report) and is_current else [])

    def draw(self, state: _ReportState) -> Iterator[Widget | None]:
        """Yield the periods, the sheets, and the sections that read out or change the page."""
        asked, report, opened = state
        yield Chips(*self._periods(asked))
        if isinstance(report, str):
            yield empty_state(_say("none"), report, above=theme.ROOM)
            return
        yield Text(_say("about" if asked.picks == ReportPicks() else "about_picked"), theme.ASIDE)
        for sheet in report.sheets:
            paper = Paper(sheet, self.width - 2 * dp(theme.MARGIN))
            while paper.render_next():
                yield None  # so that a frame can pass
            yield paper
        sections = {"read": self._words, "dates": self._dates, "add": self._offers}
        for name, section in sections.items():
            toggle = partial(self._toggle, None if name == opened else name)
            yield Column(divider(), Disclosure(_say(name), toggle, name == opened))
            yield from section(report) if name == opened else ()

    def _periods(self, asked: MakeReport) -> Iterator[Widget]:
        """Yield a chip for each preset period, with the current one selected."""
        for words, days in lookup("app_days.report.periods"):
            choose = partial(self._change, since=None, until=None, around=None, days=days)
            yield Chip(words, choose, (asked.days, asked.since, asked.until) == (days, None, None))

    def _words(self, report: Report) -> Iterator[Widget]:
        """Return a text widget for each line of the report's `words`."""
        return (Text(line, theme.ASIDE, theme.INK) for line in report.words)

    def _dates(self, report: Report) -> Iterator[Widget]:
        """Yield chips for the period's two ends, and for the date that is compared."""

        def picker(field: str, words: str, date: dt.date) -> Widget:
            pick = partial(
                pick_date, self.shell, _say(f"pick.{field}"), date, partial(choose, field)
            )
            return Chip(words, pick, glyph=Glyph.OPEN)

        def choose(field: str, date: dt.date) -> None:
            ends = {"since": f"{report.since}", "until": f"{report.until}", "around": None}
            self._change(**ends | {field: f"{date}"})

        ends = (("since", report.since), ("until", report.until))
        yield Chips(*(picker(end, _say(end, date=short_date(d, today())), d) for end, d in ends))
        yield overline(_say("around"))
        dates = sorted({*report.turning_points, *filter(None, [report.around])})
        yield Chips(
            *(Chip(day(d), partial(choose, "around", d), d == report.around) for d in dates),
            picker("around", _say("another"), report.around or report.until),
        )

    def _offers(self, report: Report) -> Iterator[Widget]:
        """Yield a tick box for each of the user's own tags, names and quotes that could go in."""
        picks, offers = self._asked.picks, report.offers

        def box(words: str, about: str, ticked: bool, **changed: object) -> Widget:
            mark = Icon(Glyph.DONE, theme.MIST) if ticked else Icon(Glyph.UNCHOSEN, theme.FAINT)
            lines = Column(Text(words, theme.QUOTE), Text(about, theme.SMALL), gap=2)
            tick = partial(self._change, picks=replace(picks, **changed))
            return Tap(tick, at_top(mark), lines, gap=14)

        names = [mark.name for mark in offers.marks if mark.date == report.around]
        yield Text(
            _say(
                "add_about" if names or offers.tags or offers.quotes else "nothing",
                limit=MOST_QUOTES,
            ),
            theme.SMALL,
        )
        if names:
            yield box(
                ", ".join(names), _say("mark"), picks.mark_name, mark_name=not picks.mark_name
            )
        for tag in offers.tags:
            tags = _toggled(picks.tags, tag)
            yield box(tag.replace("-", " "), _say("tag"), tag in picks.tags, tags=tags)
        for quote in offers.quotes:
            quotes = _toggled(picks.quotes, quote.entry)[-MOST_QUOTES:]
            ticked = quote.entry in picks.quotes
            yield box(quoted(quote.text or ""), day(quote.moment.date), ticked, quotes=quotes)

    def _change(self, **changed: object) -> None:
        """Change these fields of the request, and refresh. Nothing can be saved meanwhile.

        Unless `picks` is among them, the ticked tags, names and quotes are cleared.
        """
        self._asked = replace(self._asked, **{"picks": ReportPicks()} | changed)
        self._offer_to_save([])
        self.scroll.inert = True
        self.dim_and_refresh()

    def _toggle(self, section: str | None) -> None:
        """Open one section of the options, or with None close them, and refresh."""
        self._open = section
        self.refresh_soon()

    def _offer_to_save(self, sheets: list[ReportSheet]) -> None:
        """Make these the sheets that Save writes. With none, the button is disabled."""
        if sheets != self._sheets or not self.footer.children:
            self._sheets = sheets
            save = partial(self.shell.run, self._save, sheets) if sheets else lambda: None
            weight = Weight.PRIMARY if sheets else Weight.NOT_YET
            self.footer.hold([footing(Button(_say("save"), save, weight, wide=True))])

    async def _save(self, sheets: list[ReportSheet]) -> None:
        """Ask for a folder, save the sheets in it, and say where they went."""
        if folder := await self.shell.picker(self.shell, Purpose.REPORT):
            path = Path(await self.ask(SaveReport(sheets, folder)))
            self.shell.show_sheet(
                _say("saved"),
                Text(display_path(path), theme.ASIDE, theme.INK),
                Text(_say("private"), theme.ASIDE),
                share_button(self.shell, path) or space(),
                Button(say("app.done"), self.shell.dismiss_sheet, wide=True),
            )


def _toggled(picked: tuple[str, ...], one: str) -> tuple[str, ...]:
    """Return the picks with one removed if it was there, or else added."""
    return tuple(each for each in picked if each != one) if one in picked else (*picked, one)


def _say(key: str, **slots: object) -> str:
    """Return a line of this screen's wording, with its blanks filled."""
    return say(f"app_days.report.{key}", **slots)
