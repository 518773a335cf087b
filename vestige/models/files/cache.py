"""The models on this device. Every call blocks, and several processes may share one folder."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from vestige.core.errors import ModelTrouble
from vestige.core.profiles import MEGABYTE, FetchProgress, FetchStage, ModelState, ModelStatus
from vestige.models.files.catalogue import Model
from vestige.models.files.converters import Converter
from vestige.models.files.layout import ModelPaths, matches_pin

CONVERTED_SHARE = 1 / 2  # at most: BF16 takes 16 bits for each 32, and Q8_0 8.5
COPIED_AT_ONCE = 1 << 20

Advance = Callable[[int], None]
Report = Callable[[FetchProgress], None]


class _Stopped(Exception):
    """Raised inside a progress report, to cancel a download or a conversion."""


class _Progress:
    """Reports one model's progress, and checks for cancellation as it does."""

    def __init__(self, paths: ModelPaths, report: Report, stop: threading.Event) -> None:
        self._model, self._report, self._stop = paths.model, report, stop

    def of(self, stage: FetchStage, earlier: int = 0) -> Advance:
        """Return a callback that reports bytes done in one stage, on top of `earlier`."""

        def advance(done: int) -> None:
            if self._stop.is_set():
                raise _Stopped
            total = self._model.download_bytes
            self._report(FetchProgress(self._model.name, stage, earlier + done, total))

        return advance


class ModelCache:
    """The folder of models on this device: downloads, converts, verifies and removes them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def path(self, model: Model) -> Path:
        """Return a model's file after verifying its checksum, or raise `ModelTrouble`.

        A damaged file can crash its loader. After an upgrade, the new release's deltas are merged
        here into the publisher's files that were kept, which needs no download.
        """
        paths = ModelPaths(self.folder, model)
        with self._reporting_os_errors():
            if paths.renewable() and _sources_match(paths):
                self.get([model], lambda progress: None, threading.Event())
            if whole := paths.whole():
                return whole
            key = (
                "damaged" if paths.converted() else "outdated" if paths.conversions() else "missing"
            )
            raise ModelTrouble(f"models.{key}", name=model.name, profile=model.profile)

    def lacks(self, model: Model) -> bool:
        """Whether a model has no file yet. The file isn't read, so it may still prove damaged."""
        with self._reporting_os_errors():
            return not ModelPaths(self.folder, model).converted()

    def status(self, model: Model) -> ModelStatus:
        """Report whether a model is ready, missing or damaged, with its sizes."""
        paths, state, wanted = ModelPaths(self.folder, model), ModelState.READY, 0
        with self._reporting_os_errors():
            if not (paths.whole() or paths.renewable()):
                state = ModelState.DAMAGED if paths.converted() else ModelState.MISSING
                wanted = 0 if model.variant else model.download_bytes - paths.downloaded_bytes()
            return ModelStatus(model.name, state, wanted, paths.disk_bytes(), model.profile)

    def free_bytes(self) -> int:
        """Return the free space on the disk that holds the models."""
        with self._reporting_os_errors():
            nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
            return shutil.disk_usage(nearest).free

    def get(self, models: Iterable[Model], report: Report, stop: threading.Event) -> None:
        """Download and convert whichever of the models are missing or damaged.

        Setting `stop` returns early, and keeps what was downloaded.
        """
        with self._reporting_os_errors(), suppress(_Stopped):
            all_paths = [ModelPaths(self.folder, model) for model in models]
            wanted = [
                paths for paths in all_paths if not _verify(paths, _Progress(paths, report, stop))
            ]
            self._check_space(wanted)
            for paths in wanted:
                _install(paths, _Progress(paths, report, stop))

    def adopt(self, files: Mapping[Model, BinaryIO], report: Report, stop: threading.Event) -> None:
        """Install ready-made models by copying files that the user supplies, with no download.

        One that is installed and undamaged is skipped. A file with the wrong hash raises
        `ModelTrouble`. Setting `stop` returns early.
        """
        with self._reporting_os_errors(), suppress(_Stopped):
            all_paths = [ModelPaths(self.folder, model) for model in files]
            wanted = [
                paths for paths in all_paths if not _verify(paths, _Progress(paths, report, stop))
            ]
            self._check_space(wanted)
            for paths in wanted:
                _install_copy(paths, files[paths.model], _Progress(paths, report, stop))

    def convert_for_another_device(self, model: Model, converter: Converter, folder: Path) -> Path:
        """Convert a model into `folder` with this converter, and return the file.

        The publisher's files are downloaded if they aren't kept, and a sound conversion that is
        there already is reused.
        """
        kept = ModelPaths(self.folder, model)
        sources = {file.name: kept.source(file) for file in model.files}
        with self._reporting_os_errors():
            folder.mkdir(parents=True, exist_ok=True)
            if not _sources_match(kept):
                _download(kept, _Progress(kept, lambda progress: None, threading.Event()))
            paths = ModelPaths(folder, replace(model, converter=converter))
            return paths.whole() or _convert(paths, converter, sources, lambda done: None)

    def remove(self, models: Iterable[Model]) -> None:
        """Delete the models' files. Whatever else is in the folder stays."""
        if not self.folder.is_dir():
            return
        with self._reporting_os_errors():
            for model in models:
                paths = ModelPaths(self.folder, model)
                with _locked(paths, waiting=lambda: None):
                    paths.clear()

    def _check_space(self, all_paths: Sequence[ModelPaths]) -> None:
        """Create the folder, and raise `ModelTrouble` if the disk can't hold these models."""
        if not all_paths:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        needed = sum(
            paths.model.download_bytes * (1 if paths.model.ready_made else 1 + CONVERTED_SHARE)
            - paths.downloaded_bytes()
            for paths in all_paths
        )
        if (free := self.free_bytes()) < needed:
            sizes = {"needed": int(needed / MEGABYTE) + 1, "free": free // MEGABYTE}
            raise ModelTrouble("models.no_space", folder=self.folder, **sizes)

    @contextmanager
    def _reporting_os_errors(self) -> Iterator[None]:
        """Turn an OSError in the block into a `ModelTrouble` that names the folder."""
        try:
            yield
        except OSError as error:
            reason = error.strerror or error
            raise ModelTrouble("models.folder", folder=self.folder, reason=reason) from error


@contextmanager
def _locked(paths: ModelPaths, waiting: Callable[[], None]) -> Iterator[None]:
    """Hold a model's file lock, calling `waiting` while another process has it."""
    from filelock import FileLock, Timeout

    lock = FileLock(paths.lock)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            waiting()
    try:
        yield
    finally:
        lock.release()


def _sources_match(paths: ModelPaths) -> bool:
    """Whether all of the publisher's files are here, and as they were pinned."""
    return all(
        matches_pin(paths.source(file), file, lambda done: None) for file in paths.model.files
    )


def _verify(paths: ModelPaths, progress: _Progress) -> bool:
    """Return whether a model is installed and undamaged.

    A ready-made model is hashed whole here, since a load only samples it. If it fails, its files
    are deleted, which makes room for a new copy.
    """
    whole = paths.whole()
    if not paths.model.ready_made:
        return bool(whole)
    if whole and matches_pin(whole, paths.model.files[0], progress.of(FetchStage.CHECKING)):
        return True
    for path in paths.conversions():
        path.unlink(missing_ok=True)
    return False


def _install(paths: ModelPaths, progress: _Progress) -> None:
    """Download and convert one model, unless another process does so first.

    Its other files are then deleted, but for the downloads of a model that Vestige fine-tunes.
    """

    def report_downloaded() -> None:
        progress.of(FetchStage.DOWNLOADING)(paths.downloaded_bytes())

    with _locked(paths, waiting=report_downloaded):
        if paths.whole():  # another process got there first
            return
        report_downloaded()
        sources = _download(paths, progress)
        if paths.model.converter is None:
            paths.clear(keep=[paths.publish(*sources.values())])
            return
        converting = progress.of(FetchStage.CONVERTING)
        converted = _convert(paths, paths.model.converter, sources, converting)
        # A later release's deltas will be merged into the same sources.
        paths.clear(keep=[converted, *sources.values()] if paths.model.deltas else [converted])
        converting(paths.model.download_bytes)


def _download(paths: ModelPaths, progress: _Progress) -> dict[str, Path]:
    """Download a model's missing or damaged files, and return all their paths by name."""
    from vestige.models.files.download import download

    earlier = 0
    for file in paths.model.files:
        source, checking = paths.source(file), progress.of(FetchStage.CHECKING, earlier)
        if not matches_pin(source, file, checking):
            source.unlink(missing_ok=True)
            download(paths, file, progress.of(FetchStage.DOWNLOADING, earlier), checking)
        earlier += file.size
    return {file.name: paths.source(file) for file in paths.model.files}


def _convert(
    paths: ModelPaths, converter: Converter, sources: dict[str, Path], advance: Advance
) -> Path:
    """Convert a model's downloaded files, and return the path of the result."""
    from vestige.models.conversion.checkpoint import Checkpoint

    checkpoint = Checkpoint(sources, paths.model.deltas, advance)
    try:
        converter.convert(checkpoint, paths.draft)
        return paths.publish(paths.draft)
    finally:
        paths.draft.unlink(missing_ok=True)


def _install_copy(paths: ModelPaths, given: BinaryIO, progress: _Progress) -> None:
    """Copy a supplied file in as the model, or raise `ModelTrouble` if its hash is wrong."""
    copying = progress.of(FetchStage.COPYING)
    with _locked(paths, waiting=partial(copying, 0)):
        try:
            with paths.draft.open("wb") as copy:
                while block := given.read(COPIED_AT_ONCE):
                    copy.write(block)
                    copying(copy.tell())
            if not matches_pin(paths.draft, paths.model.files[0], progress.of(FetchStage.CHECKING)):
                raise ModelTrouble("models.file.mismatch", name=paths.model.name)
            paths.clear(keep=[paths.publish(paths.draft)])
        finally:
            paths.draft.unlink(missing_ok=True)
