"""What the app asks of a phone, beyond what its engine does. A desktop has no handset."""

from enum import Enum, auto
from pathlib import Path
from typing import Protocol


class Permission(Enum):
    """The user's answer when asked for the microphone."""

    GRANTED = auto()
    REFUSED = auto()
    BARRED = auto()  # Android no longer asks, and only its settings can grant it


class Handset(Protocol):
    """The phone's system dialogs and state, as the app uses them."""

    async def ask_for_microphone(self) -> Permission:
        """Ask for permission to record, unless it is granted already."""

    def open_settings(self) -> None:
        """Open Android's settings page for this app."""

    def has_screen_lock(self) -> bool:
        """Return whether the phone has a PIN, pattern or password."""

    async def unlock(self) -> bool:
        """Show the phone's own lock prompt, and return whether the user passed it."""

    def asked_to_record(self) -> bool:
        """Return True once for each use of the launcher's Record shortcut."""

    def under_keyboard(self) -> int:
        """Return how many pixels of the window lie under the soft keyboard."""

    def reset_keyboard(self, multiline: bool) -> None:
        """Make the soft keyboard forget what it has typed, so that it won't try to correct it."""

    def start_self_check(self, address: Path) -> None:
        """Start the self-check's service, which reports on a socket at this path."""

    async def pick_to_read(self, folder: bool) -> str | None:
        """Show the file picker, and return a name for `Host.files`, or None if cancelled."""

    async def pick_to_write(self) -> str | None:
        """Show the folder picker, and return the folder's path, or None if cancelled.

        A folder that the app can't write to is Refused.
        """

    def share(self, file: Path) -> None:
        """Show the share sheet for a file. It must stay in place, since it is read there later."""
