import math

import trio

from vestige.core.audio import BYTES_PER_SECOND
from vestige.models.speech.draft import LiveTranscript
from vestige.models.speech.guesses import Hearing, Word
from vestige.models.speech.inflow import AudioBuffer
from vestige.models.speech.phrases import AudioPhrase


async def drafted(lengths, *replies):
    """A draft of phrases of these lengths, and the seconds of each hearing.

    A reply with a ? is unsure, and one with a … has missed some speech.
    """
    asked, replies = [], iter(replies)

    async def hear(pcm):
        asked.append(len(pcm) / BYTES_PER_SECOND)
        reply = next(replies, None) or await trio.sleep_forever()
        odds = (math.log(0.6 if "?" in reply else 0.95),)
        return Hearing(tuple(Word(word, odds) for word in reply.split()), missed="…" in reply)

    draft = LiveTranscript(hear)
    for seconds in lengths:
        await draft.add(AudioPhrase(bytes(seconds * BYTES_PER_SECOND)))
    return draft, asked


async def test_clear_phrases_are_heard_alone_and_then_together():
    draft, asked = await drafted([6, 5], "I sat down.", "Two right.", "I sat down to write.")
    assert draft.revisable
    await draft.revise()
    assert (str(draft.transcript), draft.revisable) == ("I sat down to write.", False)
    assert asked == [6, 5, 11]


async def test_an_unsure_phrase_is_heard_with_those_before_it_by_the_end():
    draft, asked = await drafted([6, 5], "I sat down.", "Two right?", "I sat down to write.")
    await draft.settle()
    assert (str(draft.transcript), asked) == ("I sat down to write.", [6, 5, 11])


async def test_no_phrase_is_heard_alone_after_an_unsure_one_or_where_that_saves_nothing():
    for lengths, first in (([6, 5, 3], "Eyes at?"), ([4, 4], "I sat.")):
        draft, asked = await drafted(lengths, first, "I sat down to write.")
        await draft.settle()
        assert (str(draft.transcript), asked[1:]) == ("I sat down to write.", [sum(lengths)])


async def test_a_revision_reaches_back_only_as_far_as_whisper_can_hear():
    draft, asked = await drafted([22, 6, 5], "First.", "Sick and.", "Third.", "Second, third.")
    await draft.revise()
    assert (str(draft.transcript), asked[-1]) == ("First. Second, third.", 11)


async def test_a_passage_that_skips_a_sentence_is_not_taken():
    for lengths in ([4, 4], [6, 6]):
        draft, _ = await drafted(lengths, *["I said no."] * 4)
        await draft.revise()
        assert str(draft.transcript) == "I said no. I said no."


async def test_unclear_phrases_are_heard_before_the_next_passage_begins():
    draft, asked = await drafted([12, 12, 12], "Won?", "One, two.", "Three.")
    assert (str(draft.transcript), asked) == ("One, two. Three.", [12, 24, 12])


async def test_missed_speech_is_remembered_to_the_end():
    draft, _ = await drafted([20, 20], "One …", "Two.")
    assert draft.transcript.missed


async def test_the_end_of_the_stream_cuts_a_revision_short_and_nothing_is_lost(autojump_clock):
    draft, _ = await drafted([6, 6], "One.", "Two.")

    async def take():
        await trio.sleep(1)
        yield b"last"

    inflow = AudioBuffer()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(inflow.read, take())
        with inflow.until_it_ends():
            await draft.revise()
    assert (str(draft.transcript), await inflow.gather()) == ("One. Two.", b"last")
    assert inflow.ended
