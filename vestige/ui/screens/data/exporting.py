"""An export. The engine gives the file a new name in the chosen folder, and replaces nothing."""

from collections.abc import Iterator
from pathlib import Path

from kivy.uix.widget import Widget

from vestige.api.exchange import Export
from vestige.core.exports import ExportReport
from vestige.ui import theme
from vestige.ui.paths import Purpose, display_path
from vestige.ui.phone_dialogs import share_button
from vestige.ui.screens.data.transfer import TransferScreen
from vestige.ui.theme import Glyph
from vestige.ui.widgets.layout import Card
from vestige.ui.widgets.notices import notice_card
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say


class ExportScreen(TransferScreen[ExportReport, ExportReport]):
    """Writes an export, and shows its progress and where it went."""

    wording, purpose = "app_data.export", Purpose.EXPORT

    def call(self) -> Export:
        """Return the engine call that exports to the chosen folder."""
        return Export(self.path)

    async def review(self, report: ExportReport) -> ExportReport:
        """Return the report as it is: an export needs nothing more looked up."""
        return report

    def account(self, state: ExportReport) -> Iterator[Widget | None]:
        """Yield how many entries were written, to which file, and a warning that it is private."""
        path = Path(state.path)
        yield Text(say("app_data.export.done", entries=amount(state.entries, "entry")), theme.TITLE)
        yield Card(
            Text(path.name, theme.ASIDE, theme.INK),
            Text(display_path(path.parent), theme.SMALL),
            gap=theme.TIGHT,
        )
        warning = say("app_data.export.private"), say("app_data.export.private_about")
        yield notice_card(Glyph.UNLOCKED, *warning)
        yield share_button(self.shell, path)
        if state.recordings:
            audio = amount(state.recordings, "recording")
            yield Text(say("app_data.export.no_audio", recordings=audio), theme.ASIDE)
