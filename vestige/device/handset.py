"""What the app asks of a phone, beyond what its engine does. A desktop has no handset."""

from enum import Enum, auto
from typing import Protocol


class Permission(Enum):
    GRANTED = auto()
    REFUSED = auto()
    BARRED = auto()  # Android no longer asks, and only its settings can grant it


class Handset(Protocol):
    async def ask_for_microphone(self) -> Permission:
        """Answered at once if it is granted already."""

    def open_settings(self) -> None:
        """Android's own page about this app."""

    def has_screen_lock(self) -> bool: ...

    async def unlock(self) -> bool:
        """Whether the user has passed the phone's own lock."""

    def asked_to_record(self) -> bool:
        """True once for each use of the launcher's shortcut."""

    def under_keyboard(self) -> int:
        """How many pixels of the window lie under the soft keyboard."""

    async def pick_to_read(self, folder: bool) -> str | None:
        """A name for `Host.files`, or None if the user backs out."""

    async def pick_to_write(self) -> str | None:
        """A folder's path. One that Vestige can't write in is Refused."""
