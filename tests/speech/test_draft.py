import trio

from tests.speech.sounds import STANDUP, pcm, recorded
from vestige.core.audio import BYTES_PER_SECOND
from vestige.models.speech.draft import LiveTranscript
from vestige.models.speech.inflow import AudioBuffer
from vestige.models.speech.phrases import AudioPhrase


async def drafted(lengths, *replies):
    """A draft of phrases of these lengths, and the seconds and context of each hearing."""
    asked, replies = [], iter(replies)

    async def hear(pcm, context):
        asked.append((len(pcm) / BYTES_PER_SECOND, context))
        return next(replies, None) or await trio.sleep_forever()

    draft = LiveTranscript(hear)
    for seconds in lengths:
        await draft.add(AudioPhrase(bytes(seconds * BYTES_PER_SECOND)))
    return draft, asked


async def test_phrases_heard_together_replace_those_heard_alone():
    draft, asked = await drafted([4, 5], "I sat down.", "Two right.", "I sat down to write.")
    assert draft.revisable
    await draft.revise()
    assert (str(draft.transcript), draft.revisable) == ("I sat down to write.", False)
    assert asked == [(4, ""), (5, "I sat down"), (9, "")]


async def test_a_revision_reaches_back_only_as_far_as_whisper_can_hear():
    draft, asked = await drafted([20, 5, 5], "First.", "Sick and.", "Third.", "Second, third.")
    await draft.revise()
    assert (str(draft.transcript), asked[-1]) == ("First. Second, third.", (10, "First"))


async def test_a_revision_that_skips_a_sentence_is_not_taken():
    draft, _ = await drafted([4, 4], "I said no.", "I said no.", "I said no.")
    await draft.revise()
    assert str(draft.transcript) == "I said no. I said no."


async def test_the_end_of_the_stream_cuts_a_revision_short_and_nothing_is_lost(autojump_clock):
    draft, _ = await drafted([4, 4], "One.", "Two.")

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


async def test_a_phrase_with_too_few_words_for_its_sound_is_heard_again_without_context():
    whole, skipped = "deleted it, wrote it again, and gave up", "and gave up"
    replies = iter(["So I wrote a long apology to my sister", skipped, whole])

    async def hear(pcm, context):
        return next(replies)

    draft, speech = (
        LiveTranscript(hear),
        AudioPhrase(pcm(recorded(STANDUP))[: 4 * BYTES_PER_SECOND]),
    )
    await draft.add(speech)
    await draft.add(speech)
    assert str(draft.transcript).endswith(f"sister {whole}.")
