"""Calls that bring entries in from files, and take an import back."""

from msgspec.structs import replace

from vestige.actors.parts import Parts
from vestige.answers.erasure import leave_no_trace
from vestige.answers.registry import answer
from vestige.api.events import EntriesDeleted, PatternsChanged, Stage
from vestige.api.exchange import GetLastImport, Import, ReviewImport, UndoImport
from vestige.core.imports import Fate, ImportReport, PastImport, Skipped
from vestige.store import batches, erasure, imports
from vestige.wording import say


@answer.register
async def _import(call: Import, parts: Parts) -> ImportReport:
    from vestige.actors.importer import bring_in  # no other call pays for loading the formats

    try:
        async with parts.host.files.at_hand(call.path) as path:
            report = await bring_in(parts, path, call.bring_back)
    finally:  # whatever was stored before a stop is read too
        parts.events.publish(PatternsChanged())
        for stage in (Stage.READING, Stage.TRANSCRIBING, Stage.INDEXING):
            parts.bells[stage].ring()
    await erasure.scrub(parts.store)
    return report


@answer.register
async def _review(call: ReviewImport, parts: Parts) -> ImportReport:
    report = call.report
    fates = await parts.store.read(imports.memo_fates, [memo.source for memo in report.memos])
    silent = [memo for memo in report.memos if fates.get(memo.source) is Fate.SILENT]
    return replace(
        report,
        added=report.added + len(fates) - len(silent),
        skipped=(*report.skipped, *(Skipped(m.where, say("imports.why.silent")) for m in silent)),
        memos=tuple(memo for memo in report.memos if memo.source not in fates),
    )


@answer.register
async def _last(call: GetLastImport, parts: Parts) -> PastImport | None:
    return await parts.store.read(batches.last)


@answer.register
async def _undo(call: UndoImport, parts: Parts) -> PastImport:
    past, ids = await parts.store.write(batches.undo, parts.host.now())
    await leave_no_trace(parts, EntriesDeleted(tuple(ids)))
    return past
