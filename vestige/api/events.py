"""What the engine announces. An event is only news: all that it tells can be asked for again."""

from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.model_status import Fetching
from vestige.core.reading import Lens
from vestige.core.stages import Stage as Stage


class Event(Struct, frozen=True, tag=True):
    pass


class Listening(Event, frozen=True):
    """About twenty a second during a take."""

    level: float
    seconds_left: float


class RecordingEnded(Event, frozen=True):
    """A recording has become words, been found silent, or failed."""

    recording: str


class EntryChanged(Event, frozen=True):
    entry: Entry


class EntriesDeleted(Event, frozen=True):
    """These entries, or with None every entry."""

    entries: tuple[str, ...] | None


class ChangedElsewhere(Event, frozen=True):
    """Another process has written to the store, so anything that is shown may be out of date."""


class LensFinished(Event, frozen=True):
    lens: Lens
    entries: tuple[str, ...]


class PatternsChanged(Event, frozen=True):
    pass


class CatchingUp(Event, frozen=True):
    done: int
    left: int


class Indexing(Event, frozen=True):
    done: int
    left: int


class Screening(Event, frozen=True):
    done: int
    left: int


class Screened(Event, frozen=True):
    """The care of more entries has been read."""


class Indexed(Event, frozen=True):
    """More entries can be found by their meaning."""


class FetchingModel(Event, frozen=True):
    progress: Fetching


class Stalled(Event, frozen=True):
    """A stage can't go on. Its work waits in the store until the stage is next roused."""

    stage: Stage
    reason: str
