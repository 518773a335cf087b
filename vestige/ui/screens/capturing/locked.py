"""Capture while the app is locked: it records, and shows nothing that was ever said or typed."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.core.entries import Entry
from vestige.ui import theme
from vestige.ui.parts import reading
from vestige.ui.screens.capturing.capture import CaptureScreen, CaptureState
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button
from vestige.ui.widgets.notices import empty_state, notice_card
from vestige.wording import say


class LockedCaptureScreen(CaptureScreen):
    """The Capture screen of a locked app, with an Unlock button and no entry's text."""

    def __init__(self, shell: Shell, unlock: Action) -> None:
        self._unlock = unlock
        super().__init__(shell)
        self.shortcuts["u"] = unlock

    def draw(self, state: CaptureState) -> Iterator[Widget | None]:
        """Yield only notices about the new recording, and the Unlock button.

        The safety message is shown too: it is fixed text, and is for whoever has just spoken.
        """
        ours = [recording for recording in state.recordings if recording.entry == self.entry]
        yield state.entry and reading.safety_card(state.entry)
        yield state.capped and self._cap_notice()
        if state.entry or any(recording.pending for recording in ours):
            saved = say("app.capture.saved"), say("lock.locked.saved_about")
            yield notice_card(Glyph.DONE, *saved, colour=theme.MIST)
        yield from (self._held(recording) for recording in ours if not recording.pending)
        yield self._greeting(roomy=not (state.entry or ours))

    async def _fetch_offer(self) -> Entry | None:
        """Load no earlier entry."""
        return None

    def _greeting(self, roomy: bool = True) -> Widget:
        """Return the message that the app is locked, with its Unlock button."""
        unlock = Button(say("lock.locked.unlock"), self._unlock)
        words = say("lock.locked.title"), say("lock.locked.about")
        return empty_state(*words, unlock, above=88 if roomy else 0)

    def _typing(self) -> Widget | None:
        """Return no typing button."""
        return None

    def _type(self) -> None:
        """Do nothing, since typing would show the draft."""
