"""The foreground: a recording becomes an entry, with its transcript and one question."""

import logging
from collections.abc import AsyncIterator
from itertools import islice
from pathlib import Path

import trio
from msgspec.structs import replace

from vestige.actors.lens_worker import read_with_every_lens
from vestige.api.events import EntryChanged, RecordingEnded, Stage
from vestige.core.entries import Entry, Origin, Recording
from vestige.core.errors import ModelTrouble, Refused, VestigeError, unwrap_group
from vestige.core.reading.care import vote_on_care
from vestige.core.reading.corrections import final_reading
from vestige.core.reading.jobs import describe_error, successful_readings
from vestige.core.reading.readings import Reading
from vestige.core.voice.briefs import LineKind, follow_up_brief
from vestige.core.voice.follow_ups import model_may_ask
from vestige.device.audio_files import decode
from vestige.device.crashes import redacted_traceback
from vestige.models.profile import Heard, Profile
from vestige.operations.model_lines import write_all
from vestige.runtime.context import EngineContext
from vestige.store import revisions
from vestige.store.audio import recordings, speech_words
from vestige.store.transfer import imports

AT_ONCE = 2  # so that a long file never holds up a take
BLOCKS_AT_ONCE = 50

log = logging.getLogger(__name__)


async def foreground(context: EngineContext, with_backlog: bool) -> None:
    """Claim waiting recordings and transcribe them, up to AT_ONCE at a time."""
    bell = context.bells[Stage.TRANSCRIBING]
    places = trio.Semaphore(AT_ONCE)

    async def claim() -> Recording | None:
        awaited = frozenset(context.awaited)
        return await context.store.write(recordings.claim, context.owner, with_backlog, awaited)

    async def process(recording: Recording) -> None:
        with context.timer.timing(Stage.TRANSCRIBING):
            await _transcribe(context, recording)
        context.events.publish(RecordingEnded(recording.id))
        places.release()
        bell.ring()  # another try, or the entry's next take, may be due

    async with trio.open_nursery() as nursery:
        while True:
            await places.acquire()
            while not (recording := await claim()):
                await bell.wait()
            nursery.start_soon(process, recording)
            nursery.start_soon(_warm_lenses, context)


async def _transcribe(context: EngineContext, recording: Recording) -> None:
    """Transcribe a recording and save its entry and follow-up, or record its silence or failure.

    The audio is deleted once the entry is saved. It is kept for another try after a failure, and
    when a live take first seems silent. Any other silent recording is discarded.
    """
    store, profile = context.store, context.profile
    asks = profile.writes and not recording.source
    ask = LineKind.FOLLOW_UP.instructions(recording.persona) if asks else None
    listed = [each.word for each in await store.read(speech_words.every)]
    try:
        original = context.audio_files.original(recording.id)
        audio = (
            _decoded(original, context)
            if recording.source
            else context.audio_files.follow(recording.id)
        )
        heard = await profile.transcribe(audio, anyway=recording.anyway, ask=ask, listed=listed)
    except Exception as failure:
        if isinstance(error := unwrap_group(failure), VestigeError) and not isinstance(
            error, Refused
        ):
            raise
        failed = replace(
            recording, attempts=recording.attempts + 1, last_error=describe_error(error)
        )
        await store.write(recordings.put_back, failed)
        return
    if heard.text:
        await _save(context, profile, recording, heard)
    elif recording.saved or (recording.live and not recording.anyway):
        await store.write(recordings.put_back, replace(recording, unheard=True))
    else:
        if recording.source:
            await store.write(imports.note_silence, recording)
        await context.discard_recording(recording.id)


async def _save(
    context: EngineContext, profile: Profile, recording: Recording, heard: Heard
) -> None:
    """Save a transcript in its entry with any follow-up, wake the reading, and delete the audio.

    If speech was missed, the audio stays and no question is asked. Imported audio gets none either.
    """
    text, draft, now = heard.text, heard.question, context.host.now()
    # What was missed may be grave, so an entry with a gap gets no question.
    asks = not (recording.source or heard.missed)
    glance = await _quick_reading(context, text, recording) if asks else None
    if context.model_writes and not draft and glance and model_may_ask(text, glance):
        briefs = {text: follow_up_brief(text, recording.persona)}
        draft = (await write_all(profile, briefs)).get(text)
    entry = await context.store.write(
        revisions.add_transcript, recording, text, glance, draft, heard.missed, now
    )
    if entry:
        context.events.publish(EntryChanged(entry))
        context.bells[Stage.READING].ring()
    if not (entry and heard.missed):
        context.audio_files.delete(recording.id)


async def _decoded(path: Path, context: EngineContext) -> AsyncIterator[bytes]:
    """Yield an audio file's PCM, decoding it on a thread."""
    # All of it first, so that a file over the limit is refused before the model has spent an hour.
    trial = decode(path, context.host.decoder)
    while await trio.to_thread.run_sync(list, islice(trial, BLOCKS_AT_ONCE)):
        pass
    blocks = decode(path, context.host.decoder)
    while block := await trio.to_thread.run_sync(b"".join, islice(blocks, BLOCKS_AT_ONCE)):
        yield block


async def _warm_lenses(context: EngineContext) -> None:
    """Load the lenses while the user speaks. A failure is left for the reading to report."""
    for profile in dict.fromkeys((context.profiles.compact, context.profile)):
        try:
            await profile.load()
        except VestigeError:
            continue
        except Exception as error:
            log.error("loading the lenses crashed with this:\n%s", redacted_traceback(error))


async def _quick_reading(context: EngineContext, text: str, recording: Recording) -> Reading | None:
    """Read a transcript with the compact lenses, for its follow-up. Nothing is saved.

    Return None if they can't run, so that the transcript goes ahead with no question.
    """
    try:
        [results] = await read_with_every_lens(context.profiles.compact, [text])
    except ModelTrouble:
        return None
    lenses = successful_readings(results)
    heard = Entry(recording.entry, text, recording.moment, Origin.SPOKEN, recording.persona)
    return final_reading(replace(heard, lenses=lenses, screened=vote_on_care(text, lenses)), None)
