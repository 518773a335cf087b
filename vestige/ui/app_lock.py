"""The app lock. While it is locked, the window holds a second shell in place of the first.

The first lives on out of sight, so unlocking finds everything as it was left, and no screen, toast
or sheet needs to know of the lock.
"""

from typing import cast

from kivy.core.window import Window

from vestige.api.captures import EndTake
from vestige.api.events import Event
from vestige.api.lock import LockChanged
from vestige.core.lock import Lock
from vestige.ui.screens.capturing.capture import CaptureScreen
from vestige.ui.screens.capturing.locked import LockedCaptureScreen
from vestige.ui.screens.settings.pin import EnterPinScreen
from vestige.ui.shell import Shell
from vestige.ui.view import Splash
from vestige.ui.widgets.fields import focused_field


class AppLock:
    """Locks and unlocks the app by swapping which of two shells is in the window."""

    def __init__(self, shell: Shell, cover: Shell) -> None:
        self.front = self._shell = shell
        self._cover = cover
        self._lock = Lock.OFF
        self._locked: LockedCaptureScreen | None = None

    def begin(self, lock: Lock) -> None:
        """Set the kind of lock, and start locked unless it is off."""
        self._lock = lock
        self._set_locked(locked=lock is not Lock.OFF)

    def notice(self, event: Event) -> None:
        """Pass an engine event to both shells, and note any change of lock."""
        if isinstance(event, LockChanged):
            self._lock = event.kind
        self._shell.notice(event)
        self._cover.notice(event)

    def pause(self) -> None:
        """Tell the screens that the app is out of sight, and lock it if it has a lock."""
        self._shell.pause()
        self._cover.pause()
        if self._lock is not Lock.OFF and not self._locked:
            self._set_locked(locked=True)

    def resume(self) -> None:
        """Refresh the screen as the app returns. If it is locked, end any recording."""
        if self._locked:  # a take from before would be running unseen
            self._cover.run(self._cover.engine.ask, EndTake())
        self.front.screen.refresh_soon()

    def to_capture(self) -> CaptureScreen:
        """Show and return the Capture screen, or its locked form while the app is locked."""
        if self._locked:
            self._cover.take_over(self._locked)
            return self._locked
        self._shell.switch(self._shell.tabs[0])
        self._shell.dismiss_sheet()
        return cast(CaptureScreen, self._shell.screen)

    def _set_locked(self, locked: bool) -> None:
        """Put the locked shell, or the real one, in the window."""
        self._locked = LockedCaptureScreen(self._cover, self._ask_to_unlock) if locked else None
        self._cover.take_over(self._locked or Splash())
        if (front := self._cover if locked else self._shell) is not self.front:
            if field := focused_field():
                field.focus = False
            Window.remove_widget(self.front)
            Window.add_widget(front)
            self.front = front

    def _ask_to_unlock(self) -> None:
        """Ask for the PIN, or for the phone's own screen lock."""
        if self._lock is Lock.PIN:
            self._cover.open(EnterPinScreen(self._cover, self._unlock))
        else:
            self._cover.run(self._ask_the_phone)

    async def _ask_the_phone(self) -> None:
        """Unlock if the user passes the phone's screen lock, or the phone no longer has one.

        A screen lock can be removed only by passing it, so one that has gone bars nobody.
        """
        handset = self._cover.handset
        if not (handset and handset.has_screen_lock()) or await handset.unlock():
            self._unlock()

    def _unlock(self) -> None:
        """Show the real shell. If an entry was recorded while locked, go to it on Capture."""
        entry = self._locked and self._locked.entry
        self._set_locked(locked=False)
        if entry:
            self.to_capture().follow(entry)
