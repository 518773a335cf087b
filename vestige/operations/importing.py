"""Importing: stores what was found in a file, in steps short enough to let a capture between."""

import datetime as dt
from collections import Counter
from pathlib import Path

import trio

from vestige.api.exchange import ExchangeStep, Exchanging, Import
from vestige.core.entries import Recording, Status, new_id
from vestige.core.errors import Refused
from vestige.core.exports import ExportMetadata
from vestige.core.imports import (
    ImportedEntry,
    ImportedPatternState,
    ImportNote,
    ImportOutcome,
    ImportReport,
    Memo,
    Skipped,
)
from vestige.device.audio_files import decode
from vestige.exchange.bundle import Bundle, BundleFile
from vestige.exchange.records import Importer
from vestige.exchange.survey import BundleContents, survey
from vestige.runtime.context import EngineContext
from vestige.store import settings
from vestige.store.audio import recordings
from vestige.store.transfer import batches, imports
from vestige.wording import say

CHUNK = 500

_ALREADY_HERE = ImportOutcome.HAD, ImportOutcome.DIFFERS, ImportOutcome.GROWN
# The report has these as counts, for the command line and the app to offer a remedy.
_UNSAID = ImportNote.BLANK, ImportNote.AMBIGUOUS, ImportNote.OTHER_NOTES


class _Tally:
    """Counts what became of each imported record, for the report."""

    def __init__(self, surveyed: BundleContents, today: dt.date) -> None:
        self._today = today
        self.skipped = surveyed.skipped
        self.notes = Counter(each for each in surveyed.found if isinstance(each, ImportNote))
        self.fates = Counter[ImportOutcome]()
        self.memos: list[Memo] = []
        self.unread = self.recordings = 0

    def count(self, record: ImportedEntry, fate: ImportOutcome) -> None:
        """Count one record under its outcome. A new one with no text is listed as a memo."""
        self.notes[ImportNote.FUTURE] += (
            fate is ImportOutcome.NEW and record.entry.moment.date > self._today
        )
        if fate is ImportOutcome.NEW and not record.entry.text:
            self.memos.append(Memo(record.where, record.name))
            return
        self.fates[fate] += 1
        self.unread += fate is ImportOutcome.GROWN
        self.unread += fate is ImportOutcome.NEW and record.entry.status is Status.WAITING
        self.notes[ImportNote.DIFFERS] += fate is ImportOutcome.DIFFERS
        self.notes[ImportNote.GROWN] += fate is ImportOutcome.GROWN
        if fate in (ImportOutcome.DELETED, ImportOutcome.SILENT):
            self.skipped.add(Skipped(record.where, say(f"imports.why.{fate}")))

    def report(self, formats: tuple[str, ...]) -> ImportReport:
        """Return the counts so far as an import's report."""
        return ImportReport(
            added=self.fates[ImportOutcome.NEW],
            duplicates=sum(self.fates[each] for each in _ALREADY_HERE),
            grown=self.fates[ImportOutcome.GROWN],
            blank=self.notes[ImportNote.BLANK] + self.fates[ImportOutcome.SILENT],
            ambiguous=self.notes[ImportNote.AMBIGUOUS],
            other_notes=self.notes[ImportNote.OTHER_NOTES],
            skipped=tuple(self.skipped.listed),
            more_skipped=self.skipped.unlisted,
            unread=self.unread,
            formats=formats,
            deleted=self.fates[ImportOutcome.DELETED],
            recordings=self.recordings,
            memos=tuple(self.memos),
            notes=tuple(
                say(f"imports.notes.{k}", count=n)
                for k, n in self.notes.items()
                if n and k not in _UNSAID
            ),
        )


async def import_path(context: EngineContext, path: Path, call: Import) -> ImportReport:
    """Import a file, folder or archive as the call asks, and return a report.

    It commits in parts, so what was stored before a stop stays. Reading is left to the actors.
    """
    store, host, bring_back = context.store, context.host, call.bring_back
    persona = (await store.read(settings.load)).persona
    importer = Importer(host.zone, persona, host.decoder is None, call.date_order, call.all_notes)
    with await trio.to_thread.run_sync(Bundle, path) as bundle:
        check = trio.from_thread.check_cancelled
        surveyed = await trio.to_thread.run_sync(survey, bundle, importer, check)
        found, tally = surveyed.found, _Tally(surveyed, host.now().date())
        brought = [each for each in found if isinstance(each, ExportMetadata)]
        begun = await store.write(
            batches.begin, brought[0].settings if brought else None, host.now()
        )

        sources = {each.name for each in found if isinstance(each, ImportedEntry)}
        written = [each for each in found if isinstance(each, ImportedEntry) and not each.clips]
        for start in range(0, len(written), CHUNK):
            context.events.publish(Exchanging(ExchangeStep.STORING, start, len(written)))
            chunk = written[start : start + CHUNK]
            fates = await store.write(
                imports.add, begun.number, chunk, sources, bring_back, begun.merging
            )
            for record, fate in zip(chunk, fates, strict=True):
                tally.count(record, fate)

        spoken = [each for each in found if isinstance(each, ImportedEntry) and each.clips]
        placements = await store.read(imports.place, begun.number, spoken, sources, bring_back)
        fates = [placed.outcome for placed in placements]
        for done, (record, fate) in enumerate(zip(spoken, fates, strict=True)):
            context.events.publish(Exchanging(ExchangeStep.COPYING, done, len(spoken)))
            if fate is ImportOutcome.NEW:
                queued = await _queue_audio(context, bundle, begun.number, record)
                tally.recordings += queued
                if not queued and not record.entry.text:
                    tally.skipped.add(Skipped(record.where, say("imports.why.not_audio")))
                    continue
                tally.notes[ImportNote.AUDIO_MISSING] += len(record.clips) - queued
            tally.count(record, fate)

    stances = [each for each in found if isinstance(each, ImportedPatternState)]
    left_out = bool(tally.skipped.listed)
    await store.write(batches.finish, begun, brought, stances, left_out, host.now())
    return tally.report(surveyed.formats)


async def _queue_audio(
    context: EngineContext, bundle: Bundle, batch: int, record: ImportedEntry
) -> int:
    """Store a record's text, queue its playable clips to be transcribed, and return how many."""
    entry, audio = record.entry, list[Recording]()
    try:
        for clip in record.clips:
            recording = Recording(
                new_id(),
                entry.id,
                entry.moment,
                entry.persona,
                False,
                source=record.source,
                batch=batch,
            )
            audio.append(recording)
            await context.store.write(recordings.begin, recording, context.owner)
            try:
                await trio.to_thread.run_sync(_copy, bundle.files[clip], context, recording)
            except Refused:
                await context.discard_recording(audio.pop().id)
        await context.store.write(imports.add_with_audio, batch, record, audio)
    except BaseException:
        with trio.CancelScope(shield=True):
            for recording in audio:
                await context.discard_recording(recording.id)
        raise
    return len(audio)


def _copy(clip: BundleFile, context: EngineContext, recording: Recording) -> None:
    """Copy an imported clip, unconverted, to the audio folder. Raise Refused if it isn't audio.

    Only its first block is decoded, since all of it would take long and much room.
    """
    with clip.open() as stream:
        context.audio_files.save_original(recording.id, stream)
    next(decode(context.audio_files.original(recording.id), context.host.decoder))
