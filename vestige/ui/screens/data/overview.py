"""Your data: bring a diary in, take it out, keep an export current, or erase it all."""

from collections.abc import Iterator
from pathlib import Path

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.api.exchange import (
    GetKeptExport,
    GetLastImport,
    KeepExport,
    KeptExportChanged,
    RenewKeptExport,
)
from vestige.api.waiting import GetQueue
from vestige.core.exports import KeptExport
from vestige.core.imports import PastImport
from vestige.ui import theme
from vestige.ui.parts.backlog import Backlog, BacklogCard, entries_and_recordings
from vestige.ui.paths import Purpose, display_path
from vestige.ui.phrasing import dotted, error_message, local_time
from vestige.ui.screen import Page, if_slow
from vestige.ui.screens.data.erase import EraseScreen
from vestige.ui.screens.data.exporting import ExportScreen
from vestige.ui.screens.data.importing import ImportScreen, import_button, offer_undo
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import Column, Flow, Row, space
from vestige.ui.widgets.notices import notice_card, section
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class _DataState(Struct, frozen=True):
    """Whether there are entries, the last import and its backlog, and the kept export."""

    anything: bool
    last: PastImport | None
    backlog: Backlog | None
    kept: KeptExport | None
    writing: bool  # the kept export, just now


class DataScreen(Page[_DataState]):
    """Offers import, export, the kept export and erasure."""

    refresh_on = (KeptExportChanged,)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._backlog, self._writing = BacklogCard(self), False
        self.top_bar.hold([self.back_bar(say("app_data.data.title"))])

    async def fetch(self) -> _DataState:
        """Load the last import, its backlog and the kept export's state."""
        queue, last = await self.ask(GetQueue()), await self.ask(GetLastImport())
        reading = await self._backlog.fetch(queue, last.entries + last.recordings) if last else None
        kept = await self.ask(GetKeptExport())
        return _DataState(bool(queue.entries), last, reading, kept, self._writing)

    def draw(self, state: _DataState) -> Iterator[Widget]:
        """Yield the sections for import, export, the kept export and erasure."""
        yield _section(
            "import",
            _button_row(import_button(self, "choose")),
            state.last and self._last_import_row(state.last),
            *self._backlog.draw(state.backlog),
        )
        export = Button(
            say("app_data.export.choose"), self.task_action(ExportScreen.pick, self.shell)
        )
        nothing = Text(say("app_data.export.nothing"), theme.SMALL)
        yield _section("export", _button_row(export) if state.anything else nothing)
        yield _section("kept", *self._kept_export_controls(state.kept, state.writing))
        erase = Button(say("app_data.erase.name"), self.opening(EraseScreen), Weight.GRAVE)
        about = Text(say("app_data.erase.about"), theme.ASIDE)
        yield Column(
            overline(say("app_data.erase.title")), about, _button_row(erase), gap=theme.GAP
        )
        yield space(theme.APART)  # so that the last button can be scrolled clear of a toast

    def notice(self, event: Event) -> None:
        """Pass an event to the backlog's card as well as the page."""
        self._backlog.notice(event)
        super().notice(event)

    def _last_import_row(self, last: PastImport) -> Widget:
        """Return a row that describes the last import, with an Undo button."""
        what = entries_and_recordings(last.entries, last.recordings)
        words = Column(
            Text(say("app_data.undo.last")), Text(dotted(local_time(last.at), what), theme.SMALL)
        )
        undo = Button(
            say("app.undo"), self.task_action(offer_undo, self, self.refresh_soon), Weight.QUIET
        )
        return Row(words, undo, gap=theme.GAP, pad=(0, theme.TIGHT))

    def _kept_export_controls(self, kept: KeptExport | None, writing: bool) -> Iterator[Widget]:
        """Yield the kept export's status, and the buttons that set, change or stop it."""
        choose = self.task_action(self._choose_folder, kept)
        if writing:
            yield notice_card(Glyph.WAITING, say("app_data.kept.writing"), "", colour=theme.FAINT)
        elif kept is None:
            yield _button_row(Button(say("app_data.kept.choose"), choose))
        else:
            yield self._kept_export_status(kept)
            stop = Button(
                say("app_data.kept.stop"), self.task_action(self._stop_kept_export), Weight.QUIET
            )
            yield _button_row(Button(say("app_data.kept.change"), choose), stop)
            for other in kept.others:
                restore = Button(say("app_data.kept.restore"), self.opening(ImportScreen, other))
                yield notice_card(Glyph.FILE, say("app_data.kept.other"), Path(other).name, restore)

    def _kept_export_status(self, kept: KeptExport) -> Widget:
        """Return a card that says if the kept export is current, due or failing."""
        folder = Path(kept.path).parent
        lines = [
            error_message(kept.trouble).replace(str(folder), display_path(folder))
            if kept.trouble
            else display_path(folder),
            kept.holds_deleted and say("app_data.kept.holds_deleted"),
            kept.renewed and say("app_data.kept.renewed", when=local_time(kept.renewed)),
        ]
        about = "\n".join(line for line in lines if line)
        if not kept.stale:
            return notice_card(Glyph.DONE, say("app_data.kept.current"), about, colour=theme.MIST)
        renew = self.task_action(self._write, RenewKeptExport())
        if kept.trouble:
            again = Button(say("app.try_again"), renew)
            title = say("app_data.kept.trouble")
            return notice_card(Glyph.TROUBLE, title, about, again, colour=theme.ALERT)
        now = Button(say("app_data.kept.renew"), renew)
        return notice_card(Glyph.WAITING, say("app_data.kept.due"), about, now)

    async def _choose_folder(self, before: KeptExport | None) -> None:
        """Ask for a folder, and write the kept export there from now on."""
        if folder := await self.shell.picker(self.shell, Purpose.KEPT):
            kept = await self._write(KeepExport(folder))
            if before and kept and kept.path != before.path:
                self.shell.show_toast(say("app_data.kept.changed"))

    async def _write(self, call: Call[KeptExport | None]) -> KeptExport | None:
        """Make a call that writes the kept export, with a notice if it is slow."""
        try:
            with if_slow(self._say_writing):
                return await self.ask(call)
        finally:
            self._writing = False

    def _say_writing(self) -> None:
        """Show that the kept export is being written."""
        self._writing = True
        self.refresh_soon()

    async def _stop_kept_export(self) -> None:
        """Stop updating the kept export, and say so in a toast."""
        await self.ask(KeepExport(None))
        self.shell.show_toast(say("app_data.kept.stopped"))


def _section(name: str, *children: Widget | None) -> Widget:
    """Return a section with the title and explanation that the wording has under `name`."""
    about = Text(say(f"app_data.{name}.about"), theme.ASIDE)
    return section(say(f"app_data.{name}.title"), about, *children)


def _button_row(*buttons: Widget) -> Widget:
    """Build a row of buttons that wraps."""
    return Flow(*buttons, gap=theme.GAP, pad=(0, theme.TIGHT))
