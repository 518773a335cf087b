"""Calls that bring entries in from files, and take an import back."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.api.events import EntriesDeleted, PatternsChanged, Stage
from vestige.api.exchange import GetLastImport, Import, ReviewImport, UndoImport
from vestige.core.imports import ImportOutcome, ImportReport, PastImport, Skipped, SkippedList
from vestige.handlers.erasure import finish_deletion
from vestige.operations.exporting import update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store import erasure
from vestige.store.transfer import batches, exports, imports
from vestige.wording import say


async def import_entries(call: Import, context: EngineContext) -> ImportReport:
    """Import a file, folder or zip, and wake the stages that read what it brought."""
    from vestige.operations.importing import (
        import_path,  # no other call pays for loading the formats
    )

    try:
        async with context.host.files.local_path(call.path) as path:
            report = await import_path(context, path, call)
    finally:  # whatever was stored before a stop is read too
        context.events.publish(PatternsChanged())
        for stage in (Stage.READING, Stage.TRANSCRIBING, Stage.SCREENING, Stage.INDEXING):
            context.bells[stage].ring()
    await erasure.scrub(context.store)
    return report


async def review_import(call: ReviewImport, context: EngineContext) -> ImportReport:
    """Return an import's report with the voice memos transcribed since counted in."""
    report = call.report
    fates = await context.store.read(imports.memo_fates, [memo.source for memo in report.memos])
    silent = [memo for memo in report.memos if fates.get(memo.source) is ImportOutcome.SILENT]
    skipped = SkippedList(report.skipped, report.more_skipped)
    for memo in silent:
        skipped.add(Skipped(memo.where, say("imports.why.silent")))
    return replace(
        report,
        added=report.added + len(fates) - len(silent),
        skipped=tuple(skipped.listed),
        more_skipped=skipped.unlisted,
        memos=tuple(memo for memo in report.memos if memo.source not in fates),
    )


async def get_last_import(call: GetLastImport, context: EngineContext) -> PastImport | None:
    """Return a summary of the latest import, or None if there is none to undo."""
    return await context.store.read(batches.last)


async def undo_import(call: UndoImport, context: EngineContext) -> PastImport:
    """Remove all that the latest import brought, from the backups too, and return its summary.

    If undone imports have removed more entries than remain, the kept export's file is left as it
    was, and a new one is begun.
    """
    await update_kept_export(context)  # so that it is whole, should it be left
    past, ids = await context.store.write(_undo_last, context.host.now())
    await finish_deletion(context, EntriesDeleted(tuple(ids)))
    return past


async def _undo_last(db: Connection, now: dt.datetime) -> tuple[PastImport, list[str]]:
    """Undo the latest import in the store. Return its summary and the removed entries' ids."""
    past, ids = await batches.undo(db, now)
    return replace(past, export_left=await exports.note_undone(db, len(ids))), ids
