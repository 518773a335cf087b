"""What the engine is busy with, as far as its events have told."""

from collections import OrderedDict

import trio
from msgspec import Struct

from vestige.api.events import (
    ChangedElsewhere,
    EntryChanged,
    Event,
    FetchingModel,
    LensFinished,
    PatternsChanged,
    RecordingEnded,
    Stage,
    Stalled,
    TryingModel,
)
from vestige.core.profiles import FetchProgress
from vestige.core.reading.readings import Lens
from vestige.remote.client import Connected

ENTRIES_FOLLOWED = 200


class TrialUnderWay(Struct):
    """A model's trial: whose it is, how to stop it, and how far it has got."""

    name: str
    scope: trio.CancelScope
    step: TryingModel | None = None


class EngineProgress:
    """The engine's work in progress: lenses finished, stalled stages and any model download."""

    def __init__(self) -> None:
        self.stalls: dict[Stage, str] = {}
        self.fetching: FetchProgress | None = None
        self.download: trio.CancelScope | None = None
        self.download_trouble: str | None = None
        self.trial: TrialUnderWay | None = None
        self.changes = 0  # how many events have outdated what was counted before them
        self._finished: OrderedDict[str, frozenset[Lens]] = OrderedDict()

    def lenses_finished(self, entry: str) -> frozenset[Lens]:
        """Return the lenses that have finished with an entry that is being read."""
        return self._finished.get(entry, frozenset())

    def forget(self, entry: str) -> None:
        """Reset an entry's count of finished lenses."""
        self._finished.pop(entry, None)

    def note(self, event: Event) -> None:
        """Update the progress from one engine event."""
        self.changes += isinstance(event, (EntryChanged, PatternsChanged, ChangedElsewhere))
        match event:
            case LensFinished(lens, entries):
                self.stalls.pop(Stage.READING, None)
                self._finished |= {id_: self.lenses_finished(id_) | {lens} for id_ in entries}
                while len(self._finished) > ENTRIES_FOLLOWED:
                    self._finished.popitem(last=False)
            case EntryChanged(entry):
                self.forget(entry.id)
            case RecordingEnded():
                self.stalls.pop(Stage.TRANSCRIBING, None)
            case Stalled(stage, reason):
                self.stalls[stage] = reason
            case FetchingModel(progress):
                self.fetching = progress
            case TryingModel() if self.trial:
                self.trial.step = event
            case Connected():
                self.stalls.clear()
                self._finished.clear()
