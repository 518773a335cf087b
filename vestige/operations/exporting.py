"""Writing exports, and renewing the automatic one in the folder that the user chose."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio
from filelock import FileLock, Timeout

from vestige.api.events import Stage
from vestige.api.exchange import ExchangeStep, Exchanging, KeptExportChanged
from vestige.core.errors import Refused, StoreTrouble
from vestige.core.exports import ExportReport, ExportSnapshot, KeptExport
from vestige.device.host import Host
from vestige.runtime.context import EngineContext
from vestige.store.files import translating_errors
from vestige.store.transfer import exports
from vestige.store.transfer.exports import KEPT_NAME, KeptExportState
from vestige.wording import say


async def update_kept_export(context: EngineContext) -> KeptExport | None:
    """Update the kept export if it is stale, and return its state, or None if it is turned off.

    A failure to write isn't raised: the export stays stale, and its state has the reason if known.
    """
    kept = await kept_export_status(context)
    if kept and kept.stale:
        with suppress(StoreTrouble):
            try:
                await renew_or_refuse(context)
            except Refused as trouble:
                await context.store.write(exports.note_trouble, str(trouble))
        context.events.publish(KeptExportChanged(kept := await kept_export_status(context)))
    return kept


async def renew_or_refuse(context: EngineContext) -> None:
    """Update the kept export if it is stale, and raise Refused if it can't be written."""
    async with _export_lock(context.host.home):
        await _avoid_others_file(context)
        kept = await kept_export_status(context)
        if kept and kept.stale and (due := await context.store.read(exports.kept_export_snapshot)):
            keeping, snapshot = due
            with context.timer.timing(Stage.EXPORTING):
                await export(context, snapshot, keeping.path, _draft_path(keeping.path), kept=True)
            stamp = await trio.to_thread.run_sync(_stamp, keeping.path)
            await context.store.write(exports.note_renewal, keeping, stamp, context.host.now())


@asynccontextmanager
async def deleting_kept_export(context: EngineContext) -> AsyncIterator[None]:
    """Delete the kept export's file, if any, and hold off renewals until the block ends.

    Raise Refused if it can't be deleted. A file that is another diary's is left alone.
    """

    def delete(path: Path) -> None:
        if not path.parent.is_dir():
            raise Refused("exports.undeletable", path=path, reason=say("exports.folder_away"))
        try:
            _draft_path(path).unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        except OSError as error:
            raise Refused("exports.undeletable", path=path, reason=error.strerror) from None

    async with _export_lock(context.host.home):
        await _avoid_others_file(context)
        if keeping := await context.store.read(exports.kept_export_state):
            await trio.to_thread.run_sync(delete, keeping.path)
        yield


async def kept_export_status(context: EngineContext) -> KeptExport | None:
    """Return the state of the kept export, or None if it is turned off."""
    keeping = await context.store.read(exports.kept_export_state)
    if keeping is None:
        return None
    return await trio.to_thread.run_sync(
        _export_status, keeping, context.host, abandon_on_cancel=True
    )


async def _avoid_others_file(context: EngineContext) -> None:
    """Give the kept export a new file name, if its present file isn't this diary's to replace.

    That is so in a copy of a data folder, and when the file has entries that this store never had,
    as after a data folder is put back from an old copy.
    """
    from vestige.exchange import archive

    store, home = context.store, _folder_identity(context.host.home)
    keeping = await store.read(exports.kept_export_state)
    if keeping and keeping.home != home:
        await store.write(exports.claim, home)
        keeping = await store.read(exports.kept_export_state)
    if keeping and await trio.to_thread.run_sync(_stamp, keeping.path) not in (None, keeping.stamp):
        ids = await trio.to_thread.run_sync(archive.entry_ids, keeping.path)
        if not await store.read(exports.accounts_for, ids):
            await store.write(exports.start_new_file)


async def export(
    context: EngineContext,
    snapshot: ExportSnapshot,
    path: Path,
    draft: Path,
    *,
    overwrite: bool = True,
    kept: bool = False,
) -> ExportReport:
    """Write a snapshot to `path` by way of `draft`, publishing progress unless `kept`."""
    from vestige.exchange import archive

    total = len(snapshot.entries)

    def report(done: int) -> None:
        trio.from_thread.check_cancelled()
        if not kept:
            trio.from_thread.run_sync(
                context.events.publish, Exchanging(ExchangeStep.EXPORTING, done, total)
            )

    def write() -> None:
        with archive.atomically(path, draft, overwrite) as file:
            archive.write(file, snapshot, context.host.now(), report)

    await trio.to_thread.run_sync(write)
    return ExportReport(str(path), total, snapshot.recordings)


def _export_status(keeping: KeptExportState, host: Host) -> KeptExport:
    """Compare the kept export's record with the files on disk, and return its state.

    A file that isn't the one last written is stale too: its disk may have been swapped.
    """
    folder, others = Path(keeping.folder), list[str]()
    path, trouble = keeping.path, keeping.trouble
    try:
        kin = (
            name for name in host.files.names_in(folder) if Path(name).match(KEPT_NAME.format("*"))
        )
        others = sorted(name for name in kin if Path(name).name != path.name)
    except OSError:
        trouble = say("exports.no_folder", path=folder)
    stamp = _stamp(path)
    stale = keeping.changes > keeping.exported or stamp is None or stamp != keeping.stamp
    stale |= keeping.home != _folder_identity(host.home)
    holds_deleted = keeping.deleted > keeping.exported
    return KeptExport(
        str(path), keeping.renewed, stale, holds_deleted, trouble if stale else None, tuple(others)
    )


def _folder_identity(home: Path) -> str:
    """Return a string that tells a data folder from any copy of it, even one at the same path."""
    with translating_errors(home):
        return f"{home.stat().st_ino} {str(home.resolve())!a}"


def _draft_path(path: Path) -> Path:
    """Return the path that the kept export is written to before it is renamed.

    Always the same, so that what a kill left behind goes with the next renewal.
    """
    return path.with_name(f".{path.name}.part")


def _stamp(path: Path) -> str | None:
    """Return a file's size and modification time as a string, or None if it can't be read."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


@asynccontextmanager
async def _export_lock(home: Path) -> AsyncIterator[None]:
    """Hold the lock that lets one process renew at a time, or an older export could land last."""
    lock = FileLock(home / "export.lock", mode=0o600, blocking=False)
    while not lock.is_locked:
        with translating_errors(home), suppress(Timeout):
            lock.acquire()
        if not lock.is_locked:
            await trio.sleep(0.05)
    try:
        yield
    finally:
        lock.release()
