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
    OFF = "off"
    PHONE = "phone"  # its fingerprint, face or screen lock
    PIN = "pin"


class Latch(Struct, frozen=True):
    """A lock as it is stored."""

    kind: Lock = Lock.OFF
    salt: bytes = b""
    digest: bytes = b""
    misses: int = 0
    missed_at: float = 0  # on a clock that starts with the machine, and that nobody can set


def vetted(pin: str) -> str:
    if not re.fullmatch(f"[0-9]{{{SHORTEST_PIN},{LONGEST_PIN}}}", pin):
        raise Refused("lock.not_a_pin", shortest=SHORTEST_PIN, longest=LONGEST_PIN)
    return pin


def pin_latch(pin: str, salt: bytes) -> Latch:
    return Latch(Lock.PIN, salt, _digest(vetted(pin), salt))


def fits(latch: Latch, pin: str) -> bool:
    return hmac.compare_digest(latch.digest, _digest(pin, latch.salt))


def seconds_to_wait(latch: Latch, uptime: float) -> float:
    if latch.misses < FREE_TRIES:
        return 0
    wait: int = min(FIRST_WAIT * 2 ** (latch.misses - FREE_TRIES), LONGEST_WAIT)
    restarted = uptime < latch.missed_at
    return max(wait - uptime + (0 if restarted else latch.missed_at), 0)


def missed(latch: Latch, uptime: float) -> Latch:
    return replace(latch, misses=latch.misses + 1, missed_at=uptime)


def _digest(pin: str, salt: bytes) -> bytes:
    """Slow on purpose, and 32 MB large."""
    return hashlib.scrypt(pin.encode(), salt=salt, n=2**15, r=8, p=3, maxmem=2**26)
