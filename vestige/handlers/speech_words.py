"""Calls about the names and medicines that speech should get right."""

from vestige.api.speech_words import AddWords, ListWords, RemoveWords
from vestige.core.speech_words import SpeechWord
from vestige.operations.exporting import update_kept_export
from vestige.runtime.context import EngineContext
from vestige.store import erasure
from vestige.store.audio import speech_words


async def list_words(call: ListWords, context: EngineContext) -> list[SpeechWord]:
    """Return the user's listed words and those learned from entries, in alphabetical order."""
    return await context.store.read(speech_words.every)


async def add_words(call: AddWords, context: EngineContext) -> None:
    """List words that transcripts should spell this way. If any is refused, none is added."""
    await context.store.write(speech_words.add, call.words)


async def remove_words(call: RemoveWords, context: EngineContext) -> None:
    """Take words off the list, and out of the backups and the kept export."""
    await context.store.write(speech_words.remove, call.words)
    await erasure.scrub(context.store)
    await update_kept_export(context)
