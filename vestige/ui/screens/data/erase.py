"""Erasing everything, which takes a typed word and not only a tap."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from vestige.api.erasure import Erase
from vestige.api.exchange import RenewKeptExport
from vestige.api.waiting import GetQueue
from vestige.core.exports import KeptExport
from vestige.ui import theme
from vestige.ui.parts.deleting import with_scrub_warning
from vestige.ui.paths import display_path
from vestige.ui.screen import Page, footing
from vestige.ui.screens.data.exporting import ExportScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Flow, space
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, say


class EraseScreen(Page[tuple[int, KeptExport | None, bool]]):
    """Says what erasing removes and leaves, and erases once the confirming word is typed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._field, self._button = TextField(), Column()
        self._delete_export = False
        self._field.fbind("text", lambda *_: self._update_erase_button())
        prompt = say("app_data.erase.prompt", word=f"“{say('app_data.erase.word')}”")
        self.top_bar.hold([self.back_bar(say("app_data.erase.title"))])
        self.footer.hold([footing(boxed(self._field, prompt), self._button)])
        self._update_erase_button()

    async def fetch(self) -> tuple[int, KeptExport | None, bool]:
        """Update the kept export, and return the entry count, that export and if to delete it."""
        entries = (await self.ask(GetQueue())).entries
        return entries, await self.ask(RenewKeptExport()), self._delete_export

    def draw(self, state: tuple[int, KeptExport | None, bool]) -> Iterator[Widget]:
        """Yield the warning, what goes, what stays, and an offer to export first."""
        entries, kept, delete_export = state
        final = Text(say("app_data.erase.final"), colour=theme.ALERT)
        yield Column(Text(say("app_data.erase.sure"), theme.DISPLAY), final, gap=theme.TIGHT)
        goes = Text(say("app_data.erase.goes_about", entries=amount(entries, "entry")))
        export = list(self._export_choice(kept, delete_export)) if kept else []
        yield _titled_section("goes", goes, *(export if delete_export else ()))
        stays = Text(say("app_data.erase.stays_about"))
        others = Text(say("app_data.erase.export.others")) if kept and kept.others else None
        yield _titled_section("stays", stays, *(() if delete_export else export), others)
        if entries:
            yield Flow(
                Button(say("app_data.erase.first"), self.task_action(ExportScreen.pick, self.shell))
            )

    def _export_choice(self, kept: KeptExport, delete: bool) -> Iterator[Widget]:
        """Yield what will become of the kept export, and a button to change that."""
        fate = "deleted" if delete else "behind" if kept.stale else "left"
        path = Path(kept.path)
        line = say(
            f"app_data.erase.export.{fate}", name=path.name, folder=display_path(path.parent)
        )
        yield Text(line) if fate == "left" else Text(line, theme.URGENT)
        name = say(f"app_data.erase.export.{'leave' if delete else 'delete'}")
        yield Flow(Button(name, partial(self._set_delete_export, not delete)))

    def _set_delete_export(self, delete_export: bool) -> None:
        """Choose whether erasing also deletes the kept export, and refresh."""
        self._delete_export = delete_export
        self.refresh_soon()

    def _update_erase_button(self) -> None:
        """Enable the Erase button only while the confirming word is in the field."""
        name = say("app_data.erase.name")
        if self._field.text.strip().casefold() == say("app_data.erase.word"):
            button = Button(name, self.task_action(self._erase), Weight.FINAL, wide=True)
        else:
            button = Button(name, self._ask_for_the_word, Weight.NOT_YET, wide=True)
        self._button.hold([button])

    def _ask_for_the_word(self) -> None:
        """Put the cursor in the field for the confirming word."""
        self._field.focus = True

    async def _erase(self) -> None:
        """Erase the whole diary, and the kept export if so chosen, and go to the first tab."""
        self.shell.show_toast(say("app_data.erase.under_way"))
        count = await self.ask(Erase(self._delete_export))
        done = say("app_data.erase.done", entries=amount(count, "entry"))
        done = await with_scrub_warning(self.shell, done)
        self.shell.start_afresh()
        self.shell.show_toast(done)


def _titled_section(key: str, *lines: Widget | None) -> Widget:
    """Build a section of the erase screen, with the title that `key` names."""
    return Column(space(), overline(say(f"app_data.erase.{key}")), *lines, gap=6)
