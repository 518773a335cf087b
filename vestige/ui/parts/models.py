"""The models' download, which the user starts and which goes on whichever screen is shown."""

from collections.abc import Sequence
from functools import partial

import trio
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.call import Call
from vestige.api.models import ListModels
from vestige.api.upkeep import GetModels
from vestige.core.errors import VestigeError
from vestige.core.profiles import MEGABYTE, ModelState, ModelStatus, ProfileStatus
from vestige.ui import theme
from vestige.ui.phrasing import error_message
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.layout import Card, Row
from vestige.ui.widgets.notices import ProgressBar, notice_card
from vestige.ui.widgets.text import Text
from vestige.wording import say


class ModelsState(Struct, frozen=True):
    """The status of each model, and of any download."""

    each: Sequence[ModelStatus]
    downloading: bool
    trouble: str | None

    @property
    def ready(self) -> bool:
        """Whether every model is ready to use."""
        return all(model.state is ModelState.READY for model in self.each)


class ModelsCard:
    """A card that offers to download missing models, and shows the download's progress."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._progress = shell, shell.progress
        self._bar, self._line = ProgressBar(), Text("")
        self._known: Sequence[ModelStatus] = ()

    async def fetch(self, *, recheck: bool = True) -> ModelsState:
        """Return the status of each model, and of any download.

        Checking reads every model's file, so the last answer is reused during a download, and also
        with `recheck` off once all the models are ready.
        """
        progress = self._progress
        known = ModelsState(self._known, bool(progress.download), None)
        if not known.each or (not known.downloading and (recheck or not known.ready)):
            self._known = await self._shell.engine.ask(ListModels())
        return ModelsState(self._known, bool(progress.download), progress.download_trouble)

    def draw(self, models: ModelsState) -> Widget | None:
        """Return the download's progress, failure or offer, or None if the models are ready."""
        if models.downloading:
            return self.progress()
        if models.ready:
            return None
        start = partial(self.start, GetModels(mend=True))
        if models.trouble:
            again = Button(say("app.try_again"), start, Weight.PRIMARY)
            failed = say("app.models.failed")
            return notice_card(Glyph.TROUBLE, failed, models.trouble, again, colour=theme.ALERT)
        size = sum(model.download_bytes for model in models.each) // MEGABYTE
        button = Button(say("app.models.download", size=f"{size:,}"), start, Weight.PRIMARY)
        return notice_card(Glyph.DOWNLOAD, say("app.models.missing"), say("app.models.why"), button)

    def progress(self) -> Widget:
        """Return a card with the download's progress bar and a Stop button."""
        self._bar, self._line = ProgressBar(), Text(say("app.models.starting"), theme.SMALL)
        self.advance()
        title = Text(say("app.models.downloading"), theme.HEADING)
        stop = Button(say("models.app.stop"), self._cancel_download, Weight.QUIET)
        return Card(Row(title, stop), self._bar, self._line)

    def advance(self) -> None:
        """Move the progress bar and its caption to the latest figures."""
        if now := self._progress.fetching:
            self._bar.show(now.done / max(now.total, 1))
            sizes = {"done": now.done // MEGABYTE, "total": now.total // MEGABYTE}
            self._line.show(say(f"models.app.stages.{now.stage}", model=now.model, **sizes))

    def start(self, call: Call[None]) -> None:
        """Start a download in the background, unless one is under way."""
        progress = self._progress
        if not progress.download:
            progress.download = trio.CancelScope()
            progress.download_trouble = progress.fetching = None
            self._shell.run(self._download, call, progress.download)

    async def _download(self, call: Call[None], download: trio.CancelScope) -> None:
        """Run a download until it ends or is stopped, refreshing the screen before and after.

        Success clears the stalled stages. A failure is noted for the card to show.
        """
        self._shell.screen.refresh_soon()
        with download:
            try:
                await self._shell.engine.ask(call)
                self._progress.stalls.clear()
            except VestigeError as error:
                self._progress.download_trouble = error_message(error)
        self._progress.download = None
        self._shell.screen.refresh_soon()

    def _cancel_download(self) -> None:
        """Cancel the model download, if one is running."""
        if self._progress.download:
            self._progress.download.cancel()


def profile_name(profile: ProfileStatus) -> str:
    """Return the name under which the app shows a model profile."""
    shipped = profile.choice.shipped
    return say(f"models.app.{shipped}.name") if shipped else profile.title
