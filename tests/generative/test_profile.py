"""The profile with its real child process, alone and behind the engine."""

import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
import trio
from msgspec.structs import replace

from tests.engine.conftest import User
from tests.scripted import Clock, ScriptedMicrophone, ScriptedProfile
from tests.speech import sounds
from vestige.api.captures import AddText
from vestige.api.entries import History
from vestige.api.waiting import AwaitReading
from vestige.core.entries import Status
from vestige.core.errors import Refused
from vestige.core.reading.convergence import is_grounded
from vestige.core.reading.readings import Lens
from vestige.device.host import Host
from vestige.engine import Duty, open_engine
from vestige.models.generative.process import ModelFailed
from vestige.models.generative.profile import GenerativeProfile
from vestige.models.generative.requests import PauseRequest, ReadRequest, TranscribeRequest
from vestige.models.profile import Heard

SPEECH = sounds.pcm(sounds.recorded(Path(sounds.__file__).with_name("standup.ogg")))


@pytest.fixture
def profile_of(tmp_path):
    def profile_of(files, **options):
        return closing(
            GenerativeProfile(lambda: files, ScriptedProfile(), tmp_path / "prefixes", **options)
        )

    return profile_of


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path / "home", tmp_path / "models", ScriptedMicrophone(), Clock())


def spy_on(profile, monkeypatch, before=lambda request: None):
    asked, ask = [], profile.process.ask

    async def spy(request, *patience):
        asked.append(request)
        before(request)
        return await ask(request, *patience)

    monkeypatch.setattr(profile.process, "ask", spy)
    return asked


async def stream(pcm):
    for block in sounds.blocks(pcm):
        yield block


async def test_a_trained_model_reads_an_entry_and_writes_a_line(profile_of, smol):
    with profile_of(smol) as profile:
        text = "Wiped out after the dentist. I'll email Priya tonight."
        [reading] = await profile.read(Lens.INFERENTIAL, [text])
        line = await profile.write(
            "Answer in one word.", "What is the capital of France?", most_characters=80
        )
    assert reading.model == smol.name and reading.label and reading.items
    assert is_grounded(reading, text)
    assert "Paris" in line


async def test_a_crash_while_reading_costs_an_attempt_and_says_what_happened(
    profile_of, gemma, host, monkeypatch
):
    def crash_once(request):
        if isinstance(request, ReadRequest) and not crashed:
            crashed.append(profile.process.pid)
            os.kill(profile.process.pid, signal.SIGSEGV)

    crashed = []
    with profile_of(gemma) as profile:
        spy_on(profile, monkeypatch, crash_once)
        async with open_engine(host, Duty.CAPTURES, profile) as engine:
            entry = await User(engine, host).add("Flattened by the quokka meeting.")
            assert profile.process.pid not in (None, *crashed)
    assert (entry.status, entry.attempts, len(entry.lenses)) == (Status.DONE, 2, 3)
    assert "tiny-gemma crashed (Segmentation fault)" in entry.last_error
    assert profile.process.pid is None


async def test_entries_wait_when_the_model_will_not_load(profile_of, gemma, host, tmp_path):
    (cut := tmp_path / "cut.gguf").write_bytes(gemma.weights.read_bytes()[:1000])
    with profile_of(replace(gemma, weights=cut)) as profile:
        async with open_engine(host, Duty.CAPTURES, profile) as engine:
            saved = await engine.ask(AddText("Still here."))
            with pytest.raises(Refused, match="tiny-gemma won't load"):
                await engine.ask(AwaitReading(saved.id))
            [entry] = await engine.ask(History())
            assert (entry.status, entry.attempts) == (Status.WAITING, 0)


async def test_the_model_goes_when_idle_or_hung_and_comes_back(profile_of, gemma):
    with profile_of(gemma, idle_seconds=0.5) as profile:
        first = await profile.read(Lens.LITERAL, ["Rang the bank."])
        with trio.fail_after(60):
            while profile.process.pid:  # noqa: ASYNC110 (another process gives no event)
                await trio.sleep(0.05)
        assert await profile.read(Lens.LITERAL, ["Rang the bank."]) == first
        os.kill(profile.process.pid, signal.SIGSTOP)
        with pytest.raises(ModelFailed, match="stopped answering"):
            await profile.process.ask(ReadRequest(Lens.LITERAL, "Hello?", ()), 0.1)
        assert profile.process.pid is None


async def test_a_model_that_makes_progress_is_never_taken_for_hung(profile_of, gemma):
    async def keep_busy():
        while True:
            await profile.write("Be dry.", "Tea.", most_characters=20)

    with profile_of(gemma) as profile:
        await profile.load()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep_busy)
            with trio.move_on_after(5):
                await profile.process.ask(PauseRequest(), 4)  # which is never answered
            nursery.cancel_scope.cancel()
        assert profile.process.pid


async def test_a_take_is_one_call_and_longer_audio_is_cut(profile_of, gemma, monkeypatch):
    take = (SPEECH * 9)[: 30 * 32_000]
    with profile_of(gemma) as profile:
        asked = spy_on(profile, monkeypatch)
        assert await profile.transcribe(stream(sounds.pcm(sounds.fan(5))), ask="Ask.") == Heard("")
        assert not asked
        heard = await profile.transcribe(stream(take), ask="Ask.")
        assert [(type(r), r.ask, r.urgent) for r in asked] == [(TranscribeRequest, "Ask.", True)]
        assert heard.text and heard.question
        asked.clear()
        await profile.transcribe(stream(take * 2 + SPEECH), ask="Ask.")
    assert [request.ask for request in asked] == [None, None, "Ask."]
    assert all(len(request.pcm) <= len(take) for request in asked)


async def test_without_a_projector_whisper_hears_while_the_reading_waits(
    profile_of, gemma, monkeypatch
):
    async def take():
        yield b"rang the bank"
        with trio.move_on_after(1) as held:
            await trio.sleep(0.2)
            await profile.read(Lens.LITERAL, ["Earlier."])
        assert held.cancelled_caught

    with profile_of(replace(gemma, projector=None)) as profile:
        before = await profile.read(Lens.LITERAL, ["Earlier."])
        asked = spy_on(profile, monkeypatch)
        assert await profile.transcribe(take(), ask="Ask.") == Heard("rang the bank")
        assert isinstance(asked[0], PauseRequest)
        assert await profile.read(Lens.LITERAL, ["Earlier."]) == before
