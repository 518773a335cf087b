"""Importing: stores what was found in a file, in steps short enough to let a capture between."""

import datetime as dt
from collections import Counter
from pathlib import Path

import trio

from vestige.actors.parts import Parts
from vestige.api.exchange import Exchanging, Step
from vestige.core.entries import Recording, Status, new_id
from vestige.core.errors import Refused
from vestige.core.exports import Belongings
from vestige.core.imports import Fate, Imported, ImportReport, Memo, Note, Skipped, Stance
from vestige.device.audio_files import decode
from vestige.exchange.bundle import Bundle, File
from vestige.exchange.records import Importer
from vestige.exchange.survey import Survey, survey
from vestige.store import batches, imports, recordings, settings
from vestige.wording import say

CHUNK = 500


class _Tally:
    """Counts what became of each imported record, for the report."""

    def __init__(self, surveyed: Survey, today: dt.date) -> None:
        self._today = today
        self.skipped = surveyed.skipped
        self.notes = Counter(each for each in surveyed.found if isinstance(each, Note))
        self.fates = Counter[Fate]()
        self.memos: list[Memo] = []
        self.unread = self.recordings = 0

    def count(self, record: Imported, fate: Fate) -> None:
        """Count one record under its outcome."""
        self.notes[Note.FUTURE] += fate is Fate.NEW and record.entry.moment.date > self._today
        if fate is Fate.NEW and not record.entry.text:
            self.memos.append(Memo(record.where, record.name))
            return
        self.fates[fate] += 1
        self.unread += fate is Fate.NEW and record.entry.status is Status.WAITING
        self.notes[Note.DIFFERS] += fate is Fate.DIFFERS
        if fate in (Fate.DELETED, Fate.SILENT):
            self.skipped.add(Skipped(record.where, say(f"imports.why.{fate}")))

    def report(self, formats: tuple[str, ...]) -> ImportReport:
        """Return the counts so far as an import's report."""
        return ImportReport(
            added=self.fates[Fate.NEW],
            duplicates=self.fates[Fate.HAD] + self.fates[Fate.DIFFERS],
            skipped=tuple(self.skipped.listed),
            more_skipped=self.skipped.unlisted,
            unread=self.unread,
            formats=formats,
            deleted=self.fates[Fate.DELETED],
            recordings=self.recordings,
            memos=tuple(self.memos),
            notes=tuple(say(f"imports.notes.{k}", count=n) for k, n in self.notes.items() if n),
        )


async def bring_in(parts: Parts, path: Path, bring_back: bool) -> ImportReport:
    """Import a file, folder or zip, and return a report. `bring_back` restores deleted entries."""
    store, host = parts.store, parts.host
    persona = (await store.read(settings.load)).persona
    importer = Importer(host.zone, persona, has_ffmpeg=host.decoder is None)
    with await trio.to_thread.run_sync(Bundle, path) as bundle:
        check = trio.from_thread.check_cancelled
        surveyed = await trio.to_thread.run_sync(survey, bundle, importer, check)
        found, tally = surveyed.found, _Tally(surveyed, host.now().date())
        brought = [each for each in found if isinstance(each, Belongings)]
        begun = await store.write(
            batches.begin, brought[0].settings if brought else None, host.now()
        )

        written = [each for each in found if isinstance(each, Imported) and not each.clips]
        for start in range(0, len(written), CHUNK):
            parts.events.publish(Exchanging(Step.STORING, start, len(written)))
            chunk = written[start : start + CHUNK]
            fates = await store.write(imports.add, begun.number, chunk, bring_back, begun.merging)
            for record, fate in zip(chunk, fates, strict=True):
                tally.count(record, fate)

        spoken = [each for each in found if isinstance(each, Imported) and each.clips]
        fates = await store.read(imports.fates, spoken, bring_back)
        for done, (record, fate) in enumerate(zip(spoken, fates, strict=True)):
            parts.events.publish(Exchanging(Step.COPYING, done, len(spoken)))
            if fate is Fate.NEW:
                queued = await _queue_audio(parts, bundle, begun.number, record)
                tally.recordings += queued
                if not queued and not record.entry.text:
                    tally.skipped.add(Skipped(record.where, say("imports.why.not_audio")))
                    continue
                tally.notes[Note.AUDIO_MISSING] += len(record.clips) - queued
            tally.count(record, fate)

    stances = [each for each in found if isinstance(each, Stance)]
    left_out = bool(tally.skipped.listed)
    await store.write(batches.finish, begun, brought, stances, left_out, host.now())
    return tally.report(surveyed.formats)


async def _queue_audio(parts: Parts, bundle: Bundle, batch: int, record: Imported) -> int:
    """Store a record with those of its clips that can be played, and say how many they are."""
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
            await parts.store.write(recordings.begin, recording, parts.owner)
            try:
                await trio.to_thread.run_sync(_copy, bundle.files[clip], parts, recording)
            except Refused:
                await parts.discard_recording(audio.pop().id)
        await parts.store.write(imports.add_with_audio, batch, record, audio)
    except BaseException:
        with trio.CancelScope(shield=True):
            for recording in audio:
                await parts.discard_recording(recording.id)
        raise
    return len(audio)


def _copy(clip: File, parts: Parts, recording: Recording) -> None:
    """Copy an imported clip to the audio folder, and raise Refused if it isn't audio.

    As it is, since decoding would take long and much room. Its first block proves it.
    """
    with clip.open() as stream:
        parts.tapes.keep_original(recording.id, stream)
    next(decode(parts.tapes.original(recording.id), parts.host.decoder))
