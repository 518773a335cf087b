"""Calls that bring entries in from files, and take an import back."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.actors.exporting import renew
from vestige.actors.parts import Parts
from vestige.answers.erasure import leave_no_trace
from vestige.api.events import EntriesDeleted, PatternsChanged, Stage
from vestige.api.exchange import GetLastImport, Import, ReviewImport, UndoImport
from vestige.core.imports import Fate, ImportReport, PastImport, Skipped, SkippedList
from vestige.store import batches, erasure, exports, imports
from vestige.wording import say


async def import_entries(call: Import, parts: Parts) -> ImportReport:
    """Import a file, folder or zip, and wake the stages that read what it brought."""
    from vestige.actors.importer import bring_in  # no other call pays for loading the formats

    try:
        async with parts.host.files.at_hand(call.path) as path:
            report = await bring_in(parts, path, call.bring_back)
    finally:  # whatever was stored before a stop is read too
        parts.events.publish(PatternsChanged())
        for stage in (Stage.READING, Stage.TRANSCRIBING, Stage.SCREENING, Stage.INDEXING):
            parts.bells[stage].ring()
    await erasure.scrub(parts.store)
    return report


async def review_import(call: ReviewImport, parts: Parts) -> ImportReport:
    """Return an import's report with the voice memos transcribed since counted in."""
    report = call.report
    fates = await parts.store.read(imports.memo_fates, [memo.source for memo in report.memos])
    silent = [memo for memo in report.memos if fates.get(memo.source) is Fate.SILENT]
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


async def get_last_import(call: GetLastImport, parts: Parts) -> PastImport | None:
    """Return a summary of the latest import, or None if there is none to undo."""
    return await parts.store.read(batches.last)


async def undo_import(call: UndoImport, parts: Parts) -> PastImport:
    """Remove all that the latest import brought, and return its summary."""
    await renew(parts)  # so that it is whole, should it be left
    past, ids = await parts.store.write(_undo_last, parts.host.now())
    await leave_no_trace(parts, EntriesDeleted(tuple(ids)))
    return past


async def _undo_last(db: Connection, now: dt.datetime) -> tuple[PastImport, list[str]]:
    """Undo the latest import in the store. Return its summary and the removed entries' ids."""
    past, ids = await batches.undo(db, now)
    return replace(past, export_left=await exports.note_undone(db, len(ids))), ids
