import pytest
import trio

from tests.engine.test_takes import audio_on_disk, speak, wav
from vestige.api.captures import AddAudio, DiscardRecording, RecordTake, RetryRecording
from vestige.api.entries import Edit, GetEntry, History
from vestige.api.erasure import Delete
from vestige.api.exchange import Import
from vestige.api.waiting import AwaitTranscript, CatchUp, GetQueue
from vestige.core.audio import BYTES_PER_SECOND, TAKE_SECONDS
from vestige.core.errors import Refused
from vestige.device import audio_files
from vestige.engine import Duty

LONG = "a long memo".ljust((TAKE_SECONDS + 1) * BYTES_PER_SECOND, "\0")


@pytest.fixture
async def mumbled(user, microphone):
    """A take of which the middle wasn't made out."""
    microphone.will_hear("crashed (mumble right) after #standup")
    recording = (await speak(user)).recording
    assert (await user.ask(AwaitTranscript(recording))).id == recording.entry
    return recording


async def held(user):
    return [recording.state for recording in (await user.ask(GetQueue())).recordings]


async def try_anyway(user, recording):
    return await user.ask(AwaitTranscript(await user.ask(RetryRecording(recording.id))))


async def test_what_was_heard_is_saved_with_no_question_and_the_audio_is_held(user, mumbled, host):
    await user.ask(CatchUp())
    [entry] = await user.ask(History())
    assert (entry.text, entry.follow_up) == ("crashed after #standup", None)
    assert await held(user) == ["partly_heard"] and audio_on_disk(host)


async def test_trying_anyway_replaces_its_words_alone(user, mumbled, microphone, host):
    microphone.will_hear("and went home")
    await user.ask(AwaitTranscript((await speak(user, RecordTake(after=mumbled))).recording))
    assert (await try_anyway(user, mumbled)).text == "crashed right after #standup and went home"
    assert await held(user) == [] and not audio_on_disk(host)


async def test_trying_anyway_never_overwrites_an_edit(user, mumbled):
    await user.ask(Edit(mumbled.entry, "My own words."))
    assert (await try_anyway(user, mumbled)).text == "My own words. crashed right after #standup"


async def test_discarding_the_audio_leaves_the_entry(user, mumbled, host):
    await user.ask(DiscardRecording(mumbled.id))
    assert (await user.ask(GetEntry(mumbled.entry))).text == "crashed after #standup"
    assert not audio_on_disk(host)


async def test_deleting_the_entry_deletes_the_audio(user, mumbled, host):
    await user.ask(Delete(mumbled.entry))
    assert await held(user) == [] and not audio_on_disk(host)


async def test_a_command_leaves_a_long_recording_alone_unless_it_asks_for_it(start, tmp_path):
    async with start(Duty.NONE) as user:
        long = await user.ask(AddAudio(wav(tmp_path / "long.wav", LONG)))
        await user.ask(AddAudio(wav(tmp_path / "long.wav", LONG)))
        short = await user.ask(AddAudio(wav(tmp_path / "short.wav", "a short one")))
    async with start(Duty.CAPTURES) as user:
        await user.ask(AwaitTranscript(short))  # which is last in the queue
        await user.add("typed")
        await trio.testing.wait_all_tasks_blocked()
        assert await held(user) == ["waiting", "waiting"]
        assert (await user.ask(AwaitTranscript(long))).text == "a long memo"
        assert await held(user) == ["waiting"]
    async with start() as user:
        await user.ask(CatchUp())
        assert await held(user) == []


async def test_audio_over_the_limit_is_refused_and_none_of_it_is_saved(
    user, host, tmp_path, monkeypatch
):
    monkeypatch.setattr(audio_files, "LONGEST_FILE_HOURS", TAKE_SECONDS / 3600)
    with pytest.raises(Refused, match="is longer than"):
        await user.ask(AddAudio(path := wav(tmp_path / "long.wav", LONG)))
    assert await held(user) == [] and not audio_on_disk(host)
    await user.ask(Import(path))
    await user.ask(CatchUp())
    [memo] = (await user.ask(GetQueue())).recordings
    assert "longer than" in memo.last_error and await user.ask(History()) == []
