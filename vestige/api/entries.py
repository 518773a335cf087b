"""Calls that look at entries, correct them or have them read again."""

from vestige.api.call import Call
from vestige.core.corrections import Correction, Reeval
from vestige.core.entries import Entry


class History(Call[list[Entry]], frozen=True):
    label: str | None = None
    tag: str | None = None
    since: str | None = None
    until: str | None = None
    limit: int | None = None
    offset: int = 0


class GetEntry(Call[Entry], frozen=True):
    entry: str


class Edit(Call[Entry], frozen=True):
    """New text waits to be read again."""

    entry: str
    text: str | None = None
    at: str | None = None
    correction: Correction = Correction()


class Confirm(Call[Entry], frozen=True):
    entry: str


class RetryEntry(Call[Entry], frozen=True):
    entry: str


class Reevaluate(Call[Reeval], frozen=True):
    entry: str
    profile: str | None = None  # a name or a GGUF file, in place of the chosen one


class AcceptReeval(Call[Entry], frozen=True):
    reeval: Reeval


class RejectReeval(Call[None], frozen=True):
    reeval: Reeval
