"""The self-check's screen. It asks nothing of the engine, so it works when that has stopped."""

from collections.abc import Iterator
from functools import partial

import trio
from kivy.core.clipboard import Clipboard
from kivy.uix.widget import Widget

from vestige.api.doctor import Health
from vestige.core.errors import Refused
from vestige.device.handset import Handset
from vestige.device.host import this_computer
from vestige.remote.connecting import address_of, connect_to_service
from vestige.self_check import report
from vestige.self_check.report import CheckBegan, CheckFrame, CheckResult
from vestige.ui import theme
from vestige.ui.screen import Page, footing
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import Column, Row, at_top
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import say

ICONS = {
    Health.FINE: (Glyph.DONE, theme.MIST),
    Health.NOTE: (Glyph.LESS, theme.AMBER),
    Health.BROKEN: (Glyph.TROUBLE, theme.ALERT),
}

# The results so far, and the part that is being tried, or None at the end.
_Progress = tuple[list[CheckResult], str | None]


class SelfCheckScreen(Page[_Progress]):
    """Runs the self-check, shows each result as it comes, and offers the report."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._results: list[CheckResult] = []
        self._trying: str | None = say("self_check.parts.start")
        self._running = trio.CancelScope()
        self._beside_home = this_computer().home.with_name
        self.top_bar.hold([self.back_bar(say("self_check.app.title"))])
        shell.run(self._run)

    async def fetch(self) -> _Progress:
        """Return how far the checks have got."""
        return list(self._results), self._trying

    def draw(self, state: _Progress) -> Iterator[Widget]:
        """Yield the part being tried or the verdict, and then the results."""
        results, trying = state
        if trying:
            yield Text(say("self_check.trying", part=trying), theme.TITLE)
        else:
            broken = any(result.health is Health.BROKEN for result in results)
            yield Text(say(f"self_check.app.{'failed' if broken else 'passed'}"), theme.TITLE)
            self.footer.hold([footing(self._report_button())])
        yield Text(say("self_check.app.about"), theme.ASIDE)
        yield from map(_result_row, sorted(results, key=lambda r: r.health is not Health.BROKEN))

    def left(self) -> None:
        """Stop the checks."""
        self._running.cancel()

    async def _run(self) -> None:
        """Start the checks' process, and follow it to its end."""
        connect = report.on_this_computer
        if handset := self.shell.handset:
            address = address_of(self._beside_home("check"))
            start = partial(handset.start_self_check, address)
            connect = partial(connect_to_service, address, start)
        with self._running:
            self._results, self._trying = await report.gather(connect, self._note), None
            self.refresh_soon()

    def _note(self, frame: CheckFrame) -> None:
        """Show that a check has begun or ended."""
        if isinstance(frame, CheckBegan):
            self._trying = frame.part
        elif isinstance(frame, CheckResult):
            self._results.append(frame)
        self.refresh_soon()

    def _report_button(self) -> Widget:
        """Return a button that shares the report on a phone, and copies it on a desktop."""
        if handset := self.shell.handset:
            label, action = "share", self.task_action(self._share, handset)
        else:
            label, action = "copy", self._copy
        return Button(say(f"self_check.app.{label}"), action, Weight.PRIMARY, wide=True)

    async def _share(self, handset: Handset) -> None:
        """Write the results to a file and offer it to other apps, or raise Refused."""
        file = self._beside_home("vestige-self-check.txt")
        try:
            await trio.Path(file).write_text(report.as_text(self._results), encoding="utf-8")
        except OSError as error:
            raise Refused("self_check.app.unsaved", reason=error.strerror) from None
        handset.share(file)

    def _copy(self) -> None:
        """Copy the results to the clipboard, and say so in a toast."""
        Clipboard.copy(report.as_text(self._results))
        self.shell.show_toast(say("self_check.app.copied"))


def _result_row(result: CheckResult) -> Widget:
    """Return a check's mark, name, time and finding."""
    took = Text(report.duration(result), theme.SMALL, hug=True)
    words = Column(Row(Text(result.part), took), Text(result.detail, theme.SMALL))
    return Row(at_top(Icon(*ICONS[result.health], 20)), words, gap=10)
