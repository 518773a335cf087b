"""Calls that take the diary out: once, or as a kept export that is kept up to date."""

from pathlib import Path

import trio

from vestige.api.doctor import Finding, Health
from vestige.api.exchange import (
    Export,
    GetKeptExport,
    KeepExport,
    KeptExportChanged,
    RenewKeptExport,
)
from vestige.core.errors import Refused
from vestige.core.exports import ExportReport, KeptExport
from vestige.operations.exporting import (
    export,
    kept_export_status,
    renew_or_refuse,
    update_kept_export,
)
from vestige.runtime.context import EngineContext
from vestige.store import locks
from vestige.store.transfer import exports
from vestige.wording import say


async def export_entries(call: Export, context: EngineContext) -> ExportReport:
    """Write the whole diary to a zip, and return a report."""
    path, is_folder = await trio.to_thread.run_sync(destination, call.path, context.host.home)
    if is_folder:
        path /= f"vestige-{context.host.now():%Y-%m-%d-%H%M%S}.zip"
    snapshot = await context.store.read(exports.snapshot)
    with locks.draft_in(path.parent, context.host.home, context.owner) as draft:
        return await export(context, snapshot, path, draft, overwrite=call.overwrite)


async def keep_export(call: KeepExport, context: EngineContext) -> KeptExport | None:
    """Set the kept export's folder and export to it now, or with None stop. Return its state.

    If that export is refused, the earlier setting is put back.
    """
    before, folder = await context.store.read(exports.kept_export_state), None
    if call.folder is not None:
        path, is_folder = await trio.to_thread.run_sync(destination, call.folder, context.host.home)
        if not is_folder:
            raise Refused("exports.no_folder", path=path)
        folder = str(path)
    await context.store.write(exports.set_kept_export_folder, folder)
    try:
        await renew_or_refuse(context)
    except Refused:
        await context.store.write(exports.set_kept_export_folder, before.folder if before else None)
        raise
    context.events.publish(KeptExportChanged(kept := await kept_export_status(context)))
    return kept


async def get_kept_export(call: GetKeptExport, context: EngineContext) -> KeptExport | None:
    """Return the state of the kept export, or None if it is turned off."""
    return await kept_export_status(context)


async def renew_kept_export(call: RenewKeptExport, context: EngineContext) -> KeptExport | None:
    """Update the kept export if it is stale, and return its state."""
    return await update_kept_export(context)


async def examine_kept_export(context: EngineContext) -> list[Finding]:
    """Return a health finding on the kept export, if there is one."""
    if not (kept := await kept_export_status(context)):
        return []
    key = "due" if kept.stale else "current"
    if kept.trouble:
        key = "holds_deleted" if kept.holds_deleted else "trouble"
    when = f"{kept.renewed or context.host.now():%Y-%m-%d %H:%M}"
    detail = say(f"exports.doctor.{key}", path=kept.path, when=when, why=kept.trouble)
    return [Finding(say("exports.doctor.part"), Health.NOTE if kept.stale else Health.FINE, detail)]


def destination(given: str, home: Path) -> tuple[Path, bool]:
    """Resolve an export's path, and return it with whether it is a folder.

    One inside the data folder is refused, since deleted words must be able to leave that.
    """
    try:
        path = Path(given).expanduser().resolve()
        str(path).encode()
        is_folder = path.is_dir()
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", error)
        raise Refused("exports.unwritable", path=ascii(given), reason=reason) from None
    if path.is_relative_to(home.resolve()):
        raise Refused("exports.inside_home", path=path)
    return path, is_folder
