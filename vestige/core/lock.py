"""The app lock: what may be a PIN, how one is kept, and how long wrong tries make one wait."""

import hashlib
import hmac
import re
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused

SHORTEST_PIN, LONGEST_PIN = 4, 12
FREE_TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 30, 3600


class Lock(StrEnum):
    """What unlocks the app."""

    OFF = "off"
    PHONE = "phone"  # its fingerprint, face or screen lock
    PIN = "pin"


class StoredLock(Struct, frozen=True):
    """The app lock as it is stored: its kind, the PIN's hash, and the count of wrong tries."""

    kind: Lock = Lock.OFF
    salt: bytes = b""
    digest: bytes = b""
    misses: int = 0
    missed_at: float = 0  # on a clock that starts with the machine, and that nobody can set


def checked_pin(pin: str) -> str:
    """Return the PIN if it is 4 to 12 digits, or else refuse it."""
    if not re.fullmatch(f"[0-9]{{{SHORTEST_PIN},{LONGEST_PIN}}}", pin):
        raise Refused("lock.not_a_pin", shortest=SHORTEST_PIN, longest=LONGEST_PIN)
    return pin


def new_pin_lock(pin: str, salt: bytes) -> StoredLock:
    """Return a lock that holds a new PIN's salted hash. Refuse a PIN that isn't 4 to 12 digits."""
    return StoredLock(Lock.PIN, salt, _digest(checked_pin(pin), salt))


def pin_matches(stored: StoredLock, pin: str) -> bool:
    """Whether a PIN is the right one."""
    return hmac.compare_digest(stored.digest, _digest(pin, stored.salt))


def seconds_to_wait(stored: StoredLock, uptime: float) -> float:
    """Return the seconds left before another try, which are 0 until `FREE_TRIES` have failed.

    The wait doubles with each further wrong PIN, up to `LONGEST_WAIT`. If `uptime` is less than at
    the last wrong try, the machine has restarted, and the wait is counted from its start.
    """
    if stored.misses < FREE_TRIES:
        return 0
    wait: int = min(FIRST_WAIT * 2 ** (stored.misses - FREE_TRIES), LONGEST_WAIT)
    restarted = uptime < stored.missed_at
    return max(wait - uptime + (0 if restarted else stored.missed_at), 0)


def with_wrong_try(stored: StoredLock, uptime: float) -> StoredLock:
    """Return the lock with one more wrong try recorded."""
    return replace(stored, misses=stored.misses + 1, missed_at=uptime)


def _digest(pin: str, salt: bytes) -> bytes:
    """Hash a PIN with scrypt, which is slow on purpose and takes 32 MB."""
    return hashlib.scrypt(pin.encode(), salt=salt, n=2**15, r=8, p=3, maxmem=2**26)
