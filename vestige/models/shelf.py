"""The models on this device. Every call blocks, and several processes may share one folder."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from vestige.core.errors import ModelTrouble
from vestige.core.model_status import MEGABYTE, Fetching, FetchStage, ModelState, ModelStatus
from vestige.models.catalogue import Model
from vestige.models.conversion.converters import Converter
from vestige.models.slot import Slot, matches

CONVERTED_SHARE = 1 / 3  # Q8_0 takes 8.5 bits for each 32, and a little stays as it was
COPIED_AT_ONCE = 1 << 20

Advance = Callable[[int], None]
Report = Callable[[Fetching], None]


class _Stopped(Exception):
    """Unwinds a download or a conversion from inside its progress report."""


class _Progress:
    def __init__(self, slot: Slot, report: Report, stop: threading.Event) -> None:
        self._model, self._report, self._stop = slot.model, report, stop

    def of(self, stage: FetchStage, earlier: int = 0) -> Advance:
        def advance(done: int) -> None:
            if self._stop.is_set():
                raise _Stopped
            total = self._model.download_bytes
            self._report(Fetching(self._model.name, stage, earlier + done, total))

        return advance


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def path(self, model: Model) -> Path:
        """The converted file, checked first: a damaged one can crash its loader."""
        slot = Slot(self.folder, model)
        with self._explaining():
            if whole := slot.whole():
                return whole
            key = "damaged" if slot.converted() else "outdated" if slot.conversions() else "missing"
            raise ModelTrouble(f"models.{key}", name=model.name, profile=model.profile)

    def lacks(self, model: Model) -> bool:
        """Whether it was never fetched. This reads none of it, so it may yet prove damaged."""
        with self._explaining():
            return not Slot(self.folder, model).converted()

    def status(self, model: Model) -> ModelStatus:
        slot, state, wanted = Slot(self.folder, model), ModelState.READY, 0
        with self._explaining():
            if not slot.whole():
                state = ModelState.DAMAGED if slot.converted() else ModelState.MISSING
                wanted = 0 if model.variant else model.download_bytes - slot.downloaded_bytes()
            return ModelStatus(model.name, state, wanted, slot.disk_bytes(), model.profile)

    def free_bytes(self) -> int:
        with self._explaining():
            nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
            return shutil.disk_usage(nearest).free

    def get(self, models: Iterable[Model], report: Report, stop: threading.Event) -> None:
        """Make the models ready. Setting `stop` returns early, and keeps what was downloaded."""
        with self._explaining(), suppress(_Stopped):
            slots = [Slot(self.folder, model) for model in models]
            wanted = [slot for slot in slots if not _sound(slot, _Progress(slot, report, stop))]
            self._make_room(wanted)
            for slot in wanted:
                _fill(slot, _Progress(slot, report, stop))

    def adopt(self, files: Mapping[Model, BinaryIO], report: Report, stop: threading.Event) -> None:
        """As `get`, with copies of ready-made models' files in place of downloads."""
        with self._explaining(), suppress(_Stopped):
            slots = [Slot(self.folder, model) for model in files]
            wanted = [slot for slot in slots if not _sound(slot, _Progress(slot, report, stop))]
            self._make_room(wanted)
            for slot in wanted:
                _adopt(slot, files[slot.model], _Progress(slot, report, stop))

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
        if not slots:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        needed = sum(
            slot.model.download_bytes * (1 if slot.model.ready_made else 1 + CONVERTED_SHARE)
            - slot.downloaded_bytes()
            for slot in slots
        )
        if (free := self.free_bytes()) < needed:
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


def _sound(slot: Slot, progress: _Progress) -> bool:
    """A ready-made file is only sampled before a load, so here it is held to its pin.

    One that fails is deleted, which makes room for the next.
    """
    whole = slot.whole()
    if not slot.model.ready_made:
        return bool(whole)
    if whole and matches(whole, slot.model.files[0], progress.of(FetchStage.CHECKING)):
        return True
    for path in slot.conversions():
        path.unlink(missing_ok=True)
    return False


def _fill(slot: Slot, progress: _Progress) -> None:
    def look_on() -> None:
        progress.of(FetchStage.DOWNLOADING)(slot.downloaded_bytes())

    with _holding(slot, waiting=look_on):
        if slot.whole():  # another process got there first
            return
        look_on()
        sources = _download(slot, progress)
        if slot.model.converter is None:
            slot.clear(keep=[slot.publish(*sources.values())])
            return
        converting = progress.of(FetchStage.CONVERTING)
        converted = _convert(slot, slot.model.converter, sources, converting)
        # A later release's deltas will be merged into the same sources.
        slot.clear(keep=[converted, *sources.values()] if slot.model.deltas else [converted])
        converting(slot.model.download_bytes)


def _download(slot: Slot, progress: _Progress) -> dict[str, Path]:
    from vestige.models.download import download

    earlier = 0
    for file in slot.model.files:
        source, checking = slot.source(file), progress.of(FetchStage.CHECKING, earlier)
        if not matches(source, file, checking):
            source.unlink(missing_ok=True)
            download(slot, file, progress.of(FetchStage.DOWNLOADING, earlier), checking)
        earlier += file.size
    return {file.name: slot.source(file) for file in slot.model.files}


def _convert(slot: Slot, converter: Converter, sources: dict[str, Path], advance: Advance) -> Path:
    from vestige.models.conversion.checkpoint import Checkpoint

    checkpoint = Checkpoint(sources, slot.model.deltas, advance)
    try:
        converter.convert(checkpoint, slot.draft)
        return slot.publish(slot.draft)
    finally:
        slot.draft.unlink(missing_ok=True)


def _adopt(slot: Slot, given: BinaryIO, progress: _Progress) -> None:
    copying = progress.of(FetchStage.COPYING)
    with _holding(slot, waiting=partial(copying, 0)):
        try:
            with slot.draft.open("wb") as copy:
                while block := given.read(COPIED_AT_ONCE):
                    copy.write(block)
                    copying(copy.tell())
            if not matches(slot.draft, slot.model.files[0], progress.of(FetchStage.CHECKING)):
                raise ModelTrouble("models.file.mismatch", name=slot.model.name)
            slot.clear(keep=[slot.publish(slot.draft)])
        finally:
            slot.draft.unlink(missing_ok=True)
