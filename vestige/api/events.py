"""What the engine announces. An event is only news: all that it tells can be asked for again."""

from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.profiles import FetchProgress
from vestige.core.reading.readings import Lens
from vestige.core.stages import Stage as Stage


class Event(Struct, frozen=True, tag=True):
    """The base class of everything that the engine announces."""


class Listening(Event, frozen=True):
    """The microphone's level and the time left, about twenty times a second during a take."""

    level: float
    seconds_left: float


class RecordingEnded(Event, frozen=True):
    """A recording has become words, been found silent, or failed."""

    recording: str


class EntryChanged(Event, frozen=True):
    """An entry was added or changed."""

    entry: Entry


class EntriesDeleted(Event, frozen=True):
    """These entries were deleted, or with None every entry."""

    entries: tuple[str, ...] | None


class ChangedElsewhere(Event, frozen=True):
    """Another process has written to the store, so anything that is shown may be out of date."""


class LensFinished(Event, frozen=True):
    """One lens has finished reading these entries."""

    lens: Lens
    entries: tuple[str, ...]


class PatternsChanged(Event, frozen=True):
    """The list of patterns may be out of date."""


class CatchingUp(Event, frozen=True):
    """Progress of a CatchUp through the entries and recordings that wait."""

    done: int
    left: int


class Indexing(Event, frozen=True):
    """Progress of a CatchUp through the entries that lack search vectors."""

    done: int
    left: int


class Screening(Event, frozen=True):
    """Progress of a CatchUp through the entries whose care hasn't been read."""

    done: int
    left: int


class Screened(Event, frozen=True):
    """The care of more entries has been read."""


class Indexed(Event, frozen=True):
    """More entries can be found by their meaning."""


class FetchingModel(Event, frozen=True):
    """Progress of a model's download or conversion."""

    progress: FetchProgress


class TryingModel(Event, frozen=True):
    """Progress of a model through the sample entries of its trial."""

    done: int
    left: int


class Stalled(Event, frozen=True):
    """A stage can't go on. Its work waits in the store until the stage is next woken."""

    stage: Stage
    reason: str
