"""The card that shows how far the reading of imported entries has got."""

import time
from collections.abc import Iterator

from kivy.clock import Clock
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api import events
from vestige.core.entries import QueueStatus
from vestige.core.time_left import TimeLeft
from vestige.ui import theme
from vestige.ui.parts.models import ModelsCard, ModelsState
from vestige.ui.phrasing import error_message
from vestige.ui.screen import Screen
from vestige.ui.theme import Glyph
from vestige.ui.widgets.layout import Card, space
from vestige.ui.widgets.notices import ProgressBar, notice_card
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say

_NEWS = (events.EntryChanged, events.RecordingEnded, events.Stalled, events.FetchingModel)
EVERY_SECONDS = 0.5  # many entries are read in a second, and asking after each would slow that


class Backlog(Struct, frozen=True):
    """What could hold up the waiting entries: missing models, or a stalled stage."""

    models: ModelsState
    stall: str | None


class BacklogCard:
    """Shows progress through the waiting entries. Its figures move without a redraw."""

    def __init__(self, screen: Screen) -> None:
        self._progress, self._models = screen.shell.progress, ModelsCard(screen.shell)
        self._refresh_soon = Clock.create_trigger(lambda _: screen.refresh_soon(), EVERY_SECONDS)
        self._bar, self._line = ProgressBar(), Text("")
        self._share, self._words = 0.0, ""
        self._time_left = TimeLeft()

    def notice(self, event: events.Event) -> None:
        """Schedule a refresh if the event could change the progress."""
        if isinstance(event, _NEWS):
            self._refresh_soon()

    async def fetch(self, queue: QueueStatus, total: int) -> Backlog | None:
        """Update the progress, and return what could hold it up, or None when nothing waits.

        `total` is how many entries and recordings there were to read at the start.
        """
        audio = sum(recording.pending for recording in queue.recordings)
        if not (left := queue.waiting + audio):
            return None
        self._share = 1 - left / max(total, left)
        what = entries_and_recordings(queue.waiting, audio)
        # A recording takes many times as long as an entry, so no pace holds while any waits.
        time_left = None if audio else self._time_left.note(time.monotonic(), left)
        key = "timed" if time_left else "left"
        self._words = say(f"app_data.backlog.{key}", what=what, time_left=time_left)
        self._show_progress()
        self._models.advance()
        stall = next(iter(self._progress.stalls.values()), None)
        return Backlog(await self._models.fetch(recheck=False), stall)

    def draw(self, backlog: Backlog | None) -> Iterator[Widget | None]:
        """Yield the progress card, a card that says what holds it up, or for None nothing."""
        if backlog is None:
            return
        if backlog.models.downloading or not backlog.models.ready:
            yield self._models.draw(backlog.models)
        elif backlog.stall:
            yield notice_card(
                Glyph.TROUBLE, say("app.capture.stalled"), error_message(backlog.stall)
            )
        else:
            self._bar, self._line = ProgressBar(), Text("", theme.SMALL)
            self._show_progress()
            title = Text(say("app_data.backlog.reading"), theme.HEADING)
            yield Card(title, space(), self._bar, self._line)

    def _show_progress(self) -> None:
        """Set the bar and its caption to the latest figures."""
        self._bar.show(self._share)
        self._line.show(self._words)


def entries_and_recordings(entries: int, recordings: int) -> str:
    """Word the two counts, as in "3 entries and 1 recording", leaving out a zero."""
    written, spoken = amount(entries, "entry"), amount(recordings, "recording")
    if entries and recordings:
        return say("app_data.backlog.both", entries=written, recordings=spoken)
    return spoken if recordings else written
