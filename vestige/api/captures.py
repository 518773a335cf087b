"""Calls that make entries. A capture is answered once it is durable, whatever the models do."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Entry, Recording


class AddText(Call[Entry], frozen=True):
    text: str
    at: str | None = None
    persona: str | None = None
    from_draft: bool = False  # the draft is cleared in the same transaction


class AddAudio(Call[Recording], frozen=True):
    path: str
    at: str | None = None
    persona: str | None = None


class Ending(StrEnum):
    STOPPED = "stopped"
    CAP = "cap"
    INTERRUPTED = "interrupted"  # the microphone went away; what it heard until then is kept
    CANCELLED = "cancelled"


class Take(Struct, frozen=True):
    recording: Recording
    ending: Ending


class Record(Call[Take], frozen=True):
    """One take, answered when it ends. `after` is the take whose entry this one goes on with."""

    at: str | None = None
    persona: str | None = None
    after: Recording | None = None


class EndTake(Call[None], frozen=True):
    keep: bool = True


class RetryRecording(Call[Recording], frozen=True):
    """Transcribe a failed recording again, or an unheard one anyway."""

    recording: str


class DiscardRecording(Call[None], frozen=True):
    recording: str
