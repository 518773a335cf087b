"""Calls that make entries. A capture is answered once it is durable, whatever the models do."""

from enum import StrEnum

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.entries import Entry, Recording


class AddText(Call[Entry], frozen=True):
    """Save typed text as a new entry, to be read in the background."""

    text: str
    at: str | None = None
    persona: str | None = None
    from_draft: bool = False  # the draft is cleared in the same transaction


class AddAudio(Call[Recording], frozen=True):
    """Queue an audio file to be transcribed into a new entry, or added `to` one."""

    path: str
    at: str | None = None
    persona: str | None = None
    to: str | None = None


class Ending(StrEnum):
    """Why a take (one spell of recording from the microphone) ended."""

    STOPPED = "stopped"
    CAP = "cap"
    INTERRUPTED = "interrupted"  # the microphone went away; what it heard until then is kept
    CANCELLED = "cancelled"


class Take(Struct, frozen=True):
    """A finished take: its recording, and why it ended."""

    recording: Recording
    ending: Ending


class RecordTake(Call[Take], frozen=True):
    """Record one take from the microphone, and return when it ends.

    With `after`, the words are added to that earlier take's entry. With `to`, they are added to
    the entry with that id.
    """

    at: str | None = None
    persona: str | None = None
    after: Recording | None = None
    to: str | None = None


class EndTake(Call[None], frozen=True):
    """Stop the take in progress. It is thrown away unless `keep`."""

    keep: bool = True


class RetryRecording(Call[Recording], frozen=True):
    """Transcribe a failed recording again, or an unheard one anyway."""

    recording: str


class DiscardRecording(Call[None], frozen=True):
    """Delete a recording that waits or is held, and its audio. Its entry, if any, stays."""

    recording: str
