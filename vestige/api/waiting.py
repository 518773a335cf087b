"""Calls that wait for the actors, in this process or another."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Entry, QueueStatus, Recording


class AwaitTranscript(Call[Entry | None], frozen=True):
    """Wait for a recording's transcript, and return its entry, or None if nothing was heard."""

    recording: Recording


class AwaitReading(Call[Entry], frozen=True):
    """Wait for an entry to be read, and return it with its reading or its failure."""

    entry: str


class CaughtUp(Struct, frozen=True):
    """How many entries a CatchUp had read, and how many failed."""

    read: int
    failed: int


class CatchUp(Call[CaughtUp], frozen=True):
    """Finish all that waits or was interrupted, and try failed recordings again.

    It needs an engine with `Duty.EVERYTHING`.
    """

    since: QueueStatus | None = None  # count from this earlier look at the queue, and not from now


class GetQueue(Call[QueueStatus], frozen=True):
    """Count the entries that are read, waiting and failed, and list waiting recordings."""
