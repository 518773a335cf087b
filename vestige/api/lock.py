"""Calls about the app lock. It is the app that keeps to it: the engine answers whoever asks."""

from vestige.api.call import Call
from vestige.api.events import Event
from vestige.core.lock import Lock


class GetLock(Call[Lock], frozen=True):
    pass


class SetLock(Call[None], frozen=True):
    kind: Lock
    pin: str = ""


class CheckPin(Call[None], frozen=True):
    """Refused if the PIN is wrong, or if too many wrong ones came just before."""

    pin: str


class LockChanged(Event, frozen=True):
    kind: Lock
