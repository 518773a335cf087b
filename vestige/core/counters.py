"""How the engine has fared, stage by stage. Only numbers: nothing here is made of an entry."""

from msgspec import Struct


class Counters(Struct, frozen=True):
    """Totals for one stage of the engine. A run is one capture, recording, job or batch."""

    stage: str
    runs: int = 0
    seconds: float = 0
    slowest: float = 0  # the seconds of the longest run
    retries: int = 0
    interruptions: int = 0  # work in hand at a crash or a death
    deepest: int = 0  # the most that have waited at once
    waiting: int = 0  # looked up when asked, and never stored
