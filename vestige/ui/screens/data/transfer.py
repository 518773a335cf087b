"""What an import and an export share: a path, progress that can be stopped, and a failure."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import trio
from kivy.uix.widget import Widget

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.api.exchange import Exchanging
from vestige.core.errors import VestigeError
from vestige.ui import theme
from vestige.ui.paths import Purpose, display_path
from vestige.ui.phrasing import error_message
from vestige.ui.screen import Page, footing
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import Column, space
from vestige.ui.widgets.notices import ProgressBar, notice_card
from vestige.ui.widgets.text import Text
from vestige.wording import say

Report = TypeVar("Report")
Summary = TypeVar("Summary")


class TransferScreen(Page[Summary | str | None], Generic[Report, Summary]):
    """The base of the import and export screens: it runs one call and shows its outcome.

    Its state is None while it works, and then its failure's line or what `review` gives.
    """

    wording: ClassVar[str]
    purpose: ClassVar[Purpose]

    def __init__(self, shell: Shell, path: str) -> None:
        super().__init__(shell)
        self.path = path
        self._bar, self._line = ProgressBar(), Text("")
        self.top_bar.hold([self.back_bar(self._say("title"))])
        self.start(self.call())

    @classmethod
    async def pick(cls, shell: Shell) -> None:
        """Ask for a path, and open this screen on it, which starts the work at once."""
        if path := await shell.picker(shell, cls.purpose):
            shell.open(cls(shell, path))

    def call(self) -> Call[Report]:
        """Return the engine call that does the work. Each subclass defines this."""
        raise NotImplementedError

    async def review(self, report: Report) -> Summary:
        """Turn the call's report into the state to draw. Each subclass defines this."""
        raise NotImplementedError

    def account(self, state: Summary) -> Iterable[Widget | None]:
        """Yield the widgets that report finished work. Each subclass defines this."""
        raise NotImplementedError

    def start(self, call: Call[Report]) -> None:
        """Run the call in the background, and show its progress."""
        self._outcome: Report | VestigeError | None = None
        self._working = trio.CancelScope()
        self.shell.run(self._work, call)
        self.refresh_soon()

    async def fetch(self) -> Summary | str | None:
        """Return None while working, and then the failure's message or the reviewed report."""
        if isinstance(self._outcome, VestigeError):
            return error_message(self._outcome).replace(self.path, self._file_name)
        return None if self._outcome is None else await self.review(self._outcome)

    def draw(self, state: Summary | str | None) -> Iterator[Widget | None]:
        """Yield the progress, the failure or the report, and set the button beneath it."""
        if state is None:
            self._bar, self._line = ProgressBar(), Text(self._say("looking"), theme.SMALL)
            yield Text(self._say("working"), theme.DISPLAY)
            yield Text(self._file_name, theme.QUOTE, theme.SOFT)
            yield Column(space(), self._bar, self._line, gap=10)
            button = Button(say("app_data.transfer.stop"), self.back, wide=True)
        elif isinstance(state, str):
            yield notice_card(Glyph.TROUBLE, self._say("failed"), state, colour=theme.ALERT)
            again = self.task_action(self._pick_again)
            button = Button(say("app_data.transfer.another"), again, Weight.PRIMARY, wide=True)
        else:
            yield from self.account(state)
            button = Button(say("app.done"), self.shell.back, Weight.PRIMARY, wide=True)
        self.footer.hold([footing(button)])

    def notice(self, event: Event) -> None:
        """Move the progress bar, and handle other events as any page does."""
        if isinstance(event, Exchanging):
            self._bar.show(event.done / max(event.total, 1))
            key = f"app_data.transfer.steps.{event.step}"
            self._line.show(say(key, done=event.done, total=event.total))
        super().notice(event)

    def back(self) -> bool:
        """Ask before stopping unfinished work, and return whether there is any."""
        if self.working:
            answers = say("app_data.transfer.go_on"), say("app_data.transfer.stop")
            self.shell.confirm(self._say("stop"), self._say("stop_about"), *answers, self._stop)
        return self.working

    @property
    def working(self) -> bool:
        """Whether the call is still running."""
        return self._outcome is None

    @property
    def _file_name(self) -> str:
        """Return the name of the chosen file, fit to show."""
        return display_path(Path(self.path).name or self.path)

    def _say(self, key: str) -> str:
        """Return a line of this screen's wording."""
        return say(f"{self.wording}.{key}")

    async def _work(self, call: Call[Report]) -> None:
        """Make the call, store its report or its error, and refresh."""
        with self._working:
            try:
                self._outcome = await self.ask(call)
            except VestigeError as error:
                self._outcome = error
            if self.shell.screen is self:
                self.shell.dismiss_sheet()  # it is too late to stop
            self.refresh_soon()

    def _stop(self) -> None:
        """Cancel the work, close the screen, and say so."""
        self._working.cancel()
        self.shell.close(self)
        self.shell.show_toast(self._say("stopped"))

    async def _pick_again(self) -> None:
        """Close the screen, and ask for another path."""
        self.shell.close(self)
        await self.pick(self.shell)
