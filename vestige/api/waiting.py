"""Calls that wait for the actors, in this process or another."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Entry, Queue, Recording


class AwaitTranscript(Call[Entry | None], frozen=True):
    """The entry with its transcript and follow-up, or None if nothing was heard."""

    recording: Recording


class AwaitReading(Call[Entry], frozen=True):
    """The entry with its reading and any callout, or with its failure."""

    entry: str


class CaughtUp(Struct, frozen=True):
    read: int
    failed: int


class CatchUp(Call[CaughtUp], frozen=True):
    """Finish all that waits or was interrupted. Needs an engine with `Duty.EVERYTHING`."""

    since: Queue | None = None  # count from this earlier look at the queue, and not from now


class GetQueue(Call[Queue], frozen=True):
    pass
