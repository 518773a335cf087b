"""Calls about the app lock. It is the app that keeps to it: the engine answers whoever asks."""

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.lock import Lock


class GetLock(Call[Lock], frozen=True):
    """Get the kind of app lock that is set."""


class SetLock(Call[None], frozen=True):
    """Set or remove the app lock."""

    kind: Lock
    pin: str = ""


class CheckPin(Call[None], frozen=True):
    """Try a PIN. Refused if it is wrong, or if too many wrong ones came just before."""

    pin: str


class LockChanged(Event, frozen=True):
    """The app lock was set or removed."""

    kind: Lock
