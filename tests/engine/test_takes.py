import wave

import pytest
import trio

from vestige.api.captures import (
    AddAudio,
    DiscardRecording,
    Ending,
    EndTake,
    RecordTake,
    RetryRecording,
)
from vestige.api.entries import History
from vestige.api.events import Listening
from vestige.api.waiting import AwaitReading, AwaitTranscript, CatchUp, CaughtUp, GetQueue
from vestige.core.audio import BYTES_PER_SECOND, SAMPLE_RATE
from vestige.core.entries import Origin
from vestige.core.errors import DeviceTrouble, ModelTrouble, Refused
from vestige.core.reading.readings import Label


async def speak(user, call=None, *, keep=True):
    """One take, ended as soon as the microphone has given something."""

    async def end(events):
        await user.until(Listening, events)
        await user.ask(EndTake(keep))

    with user.engine.events() as events:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(end, events)
            return await user.ask(call or RecordTake())


def audio_on_disk(host):
    return sum(path.stat().st_size for path in host.home.glob("audio/*"))


def wav(path, words):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(words.encode().ljust(BYTES_PER_SECOND, b"\0"))
    return str(path)


async def test_a_take_becomes_an_entry_with_a_question_and_its_audio_goes(user, microphone, host):
    microphone.will_hear("crashed after #standup")
    take = await speak(user)
    entry = await user.ask(AwaitTranscript(take.recording))
    assert (take.ending, entry.origin) == (Ending.STOPPED, Origin.SPOKEN)
    assert entry.text == "crashed after #standup" and entry.follow_up.endswith("?")
    read = await user.ask(AwaitReading(entry.id))
    assert (read.reading.label.value, read.follow_up) == (Label.CRASHED, entry.follow_up)
    assert audio_on_disk(host) == 0


async def test_at_the_cap_the_device_signals_and_the_next_take_joins_the_entry(user, microphone):
    microphone.will_hear("it began well", seconds=31)
    microphone.will_hear("and then I crashed")
    first = await user.ask(RecordTake())
    assert (first.ending, microphone.signals) == (Ending.CAP, 1)
    second = await speak(user, RecordTake(after=first.recording))
    entry = await user.ask(AwaitReading((await user.ask(AwaitTranscript(second.recording))).id))
    assert entry.text == "it began well and then I crashed"
    assert entry.reading.label.value is Label.CRASHED
    assert len(await user.ask(History())) == 1


async def test_a_take_holds_thirty_seconds_and_no_more(user, microphone, model, host):
    model.speech_error = ModelTrouble("models.missing", name="whisper", profile="compact")
    microphone.will_hear("talk", seconds=31)
    await user.ask(RecordTake())
    assert audio_on_disk(host) == 30 * BYTES_PER_SECOND


async def test_what_was_said_before_the_microphone_vanished_is_kept(user, microphone):
    microphone.will_hear("twelve seconds of talk", seconds=12)
    microphone.vanishes = True
    take = await user.ask(RecordTake())
    assert take.ending is Ending.INTERRUPTED
    assert (await user.ask(AwaitTranscript(take.recording))).text == "twelve seconds of talk"


async def test_a_cancelled_take_leaves_nothing(user, microphone, host):
    microphone.will_hear("never mind")
    take = await speak(user, keep=False)
    assert await user.ask(CatchUp()) == CaughtUp(0, 0)
    assert take.ending is Ending.CANCELLED
    assert (await user.ask(History()), audio_on_disk(host)) == ([], 0)


async def test_no_microphone_is_an_error_and_the_next_take_works(user, microphone):
    with pytest.raises(DeviceTrouble):
        await user.ask(RecordTake())
    assert (await user.ask(GetQueue())).recordings == ()
    microphone.will_hear("tea")
    assert (await speak(user)).ending is Ending.STOPPED


async def test_a_silent_take_makes_no_entry_and_is_held_for_try_anyway(user, microphone):
    microphone.will_hear("")
    recording = (await speak(user)).recording
    assert await user.ask(AwaitTranscript(recording)) is None
    assert await user.ask(History()) == []
    await user.ask(RetryRecording(recording.id))
    assert (await user.ask(AwaitTranscript(recording))).text == "a faint word"


async def test_a_silent_file_leaves_nothing(user, host, tmp_path):
    recording = await user.ask(AddAudio(wav(tmp_path / "hush.wav", "")))
    assert await user.ask(AwaitTranscript(recording)) is None
    assert (await user.ask(CatchUp()), audio_on_disk(host)) == (CaughtUp(0, 0), 0)


async def test_a_file_that_is_not_audio_leaves_nothing(user, tmp_path):
    (tmp_path / "notes.wav").write_text("a shopping list")
    with pytest.raises(Refused, match=r"notes\.wav"):
        await user.ask(AddAudio(str(tmp_path / "notes.wav")))
    assert (await user.ask(GetQueue())).recordings == ()


@pytest.mark.parametrize(
    "error", [RuntimeError("oh"), ModelTrouble("models.missing", name="w", profile="compact")]
)
async def test_audio_that_cannot_be_transcribed_stays_until_it_is(start, model, tmp_path, error):
    model.speech_error = error
    async with start() as user:
        recording = await user.ask(AddAudio(wav(tmp_path / "memo.wav", "tea"), "2027-03-01T09:00"))
        with pytest.raises(Refused):
            await user.ask(AwaitTranscript(recording))
    model.speech_error = None
    async with start() as user:
        assert await user.ask(CatchUp()) == CaughtUp(read=1, failed=0)
        [entry] = await user.ask(History())
    assert (entry.text, entry.moment) == ("tea", recording.moment)


async def test_held_audio_can_be_discarded(user, microphone, host):
    microphone.will_hear("")
    recording = (await speak(user)).recording
    await user.ask(AwaitTranscript(recording))
    assert audio_on_disk(host) > 0
    await user.ask(DiscardRecording(recording.id[:6]))
    assert audio_on_disk(host) == 0


async def test_a_quiet_entry_is_asked_nothing(user, microphone):
    microphone.will_hear("the funeral (quiet)")
    assert (await user.ask(AwaitTranscript((await speak(user)).recording))).follow_up is None
