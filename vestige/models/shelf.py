"""The models on this device. Every call blocks, and several processes may share one folder."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from vestige.core.errors import ModelTrouble
from vestige.core.model_status import Fetching, FetchStage, ModelState, ModelStatus
from vestige.models.catalogue import Architecture, Model
from vestige.models.slot import Slot

CONVERTED_SHARE = 1 / 3  # Q8_0 takes 8.5 bits for each 32, and a little stays as it was
MEGABYTE = 1_000_000

Progress = Callable[[FetchStage, int], None]


class _Stopped(Exception):
    """Unwinds a download or a conversion from inside its progress report."""


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def path(self, model: Model) -> Path:
        """The converted file, checked from end to end: a damaged one can crash its loader."""
        slot = Slot(self.folder, model)
        with self._explaining():
            if whole := slot.whole():
                return whole
            if slot.converted():
                raise ModelTrouble("models.damaged", name=model.name)
            key = "models.outdated" if slot.conversions() else "models.missing"
            raise ModelTrouble(key, name=model.name)

    def status(self, model: Model) -> ModelStatus:
        slot = Slot(self.folder, model)
        with self._explaining():
            if slot.whole():
                return ModelStatus(model.name, ModelState.READY, 0, slot.disk_bytes())
            state = ModelState.DAMAGED if slot.converted() else ModelState.MISSING
            wanted = 0 if model.variant else model.download_bytes - slot.downloaded_bytes()
            return ModelStatus(model.name, state, wanted, slot.disk_bytes())

    def get(
        self, models: Iterable[Model], report: Callable[[Fetching], None], stop: threading.Event
    ) -> None:
        """Make the models ready. Setting `stop` returns early, and keeps what was downloaded."""

        def progress(model: Model, stage: FetchStage, done: int) -> None:
            if stop.is_set():
                raise _Stopped
            report(Fetching(model.name, stage, done, model.download_bytes))

        with self._explaining(), suppress(_Stopped):
            slots = [Slot(self.folder, model) for model in models]
            wanted = [slot for slot in slots if not slot.whole()]
            if wanted:
                self._make_room(wanted)
            for slot in wanted:
                _fill(slot, partial(progress, slot.model))

    def remove(self, models: Iterable[Model]) -> None:
        """Delete the models' files. Whatever else is in the folder stays."""
        if not self.folder.is_dir():
            return
        with self._explaining():
            for model in models:
                slot = Slot(self.folder, model)
                with _holding(slot, waiting=lambda: None):
                    slot.clear()

    def _make_room(self, slots: Sequence[Slot]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        needed = sum(
            slot.model.download_bytes * (1 + CONVERTED_SHARE) - slot.downloaded_bytes()
            for slot in slots
        )
        free = shutil.disk_usage(self.folder).free
        if free < needed:
            sizes = {"needed": int(needed / MEGABYTE) + 1, "free": free // MEGABYTE}
            raise ModelTrouble("models.no_space", folder=self.folder, **sizes)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = error.strerror or error
            raise ModelTrouble("models.folder", folder=self.folder, reason=reason) from error


@contextmanager
def _holding(slot: Slot, waiting: Callable[[], None]) -> Iterator[None]:
    """Be the one process that writes to the slot. The lock dies with its holder."""
    from filelock import FileLock, Timeout

    lock = FileLock(slot.lock)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            waiting()
    try:
        yield
    finally:
        lock.release()


def _fill(slot: Slot, progress: Progress) -> None:
    def look_on() -> None:
        progress(FetchStage.DOWNLOADING, slot.downloaded_bytes())

    with _holding(slot, waiting=look_on):
        if slot.whole():  # another process got there first
            return
        sources = _download(slot, partial(progress, FetchStage.DOWNLOADING))
        converted = _convert(slot, sources, partial(progress, FetchStage.CONVERTING))
        # A later release's deltas will be merged into the same sources.
        slot.clear(keep=[converted, *sources.values()] if slot.model.deltas else [converted])
        progress(FetchStage.CONVERTING, slot.model.download_bytes)


def _download(slot: Slot, advance: Callable[[int], None]) -> dict[str, Path]:
    from vestige.models.download import download, matches

    earlier = 0

    def advance_file(done: int) -> None:
        advance(earlier + done)

    advance(slot.downloaded_bytes())
    for file in slot.model.files:
        source = slot.source(file)
        if not matches(source, file):
            source.unlink(missing_ok=True)
            download(slot.model, file, part=slot.part(file), target=source, advance=advance_file)
        earlier += file.size
    return {file.name: slot.source(file) for file in slot.model.files}


def _convert(slot: Slot, sources: dict[str, Path], advance: Callable[[int], None]) -> Path:
    from vestige.models.conversion import bert, llama, whisper
    from vestige.models.conversion.checkpoint import Checkpoint

    converters = {
        Architecture.BERT: bert.convert,
        Architecture.LLAMA: llama.convert,
        Architecture.WHISPER: whisper.convert,
    }
    checkpoint = Checkpoint(sources, slot.model.deltas, advance)
    try:
        converters[slot.model.architecture](checkpoint, slot.draft)
        return slot.publish()
    finally:
        slot.draft.unlink(missing_ok=True)
