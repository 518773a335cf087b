"""Calls that count the entries, and those of the review loop."""

from msgspec import Struct

from vestige.api.call import Call
from vestige.api.entries import History
from vestige.core.entries import Entry
from vestige.features.counts.rules.annotations import Reviewed
from vestige.features.counts.rules.census import MIN_SUPPORT, Census


class Count(Call[Census], frozen=True):
    """Make one of the five counts. `among` filters the entries, and pages the rows."""

    kind: str
    among: History = History()
    trend: bool = False  # activities, trouble, phrases: by week, and what grows first
    weekly: bool = False  # by week, in the usual order
    min_support: int = MIN_SUPPORT  # phrases, in entries; sequences, in days
    labels: tuple[str, ...] = ()  # sequences: this one alone, with the entries of all its days
    min_confidence: float = 0  # corrections, as are the next two
    origin: str | None = None
    pending: bool = False


class Surroundings(Struct, frozen=True):
    """An entry with those just before and after it, oldest first."""

    before: list[Entry]
    entry: Entry
    after: list[Entry]


class GetContext(Call[Surroundings], frozen=True):
    """Get an entry with its neighbours in time."""

    entry: str
    before: int = 1
    after: int = 1


class Annotate(Call[Entry], frozen=True):
    """Give an entry a label of the user's, in place of any of the same kind. Empty removes it."""

    entry: str
    kind: str
    label: str


class Review(Call[Reviewed], frozen=True):
    """Settle a doubtful reading: it is right as it is, or `label` is the right one."""

    entry: str
    label: str | None = None


class UndoReview(Call[Entry], frozen=True):
    """Put an entry's label and annotation back as they were before a review."""

    reviewed: Reviewed
