import zipfile

import pytest
import trio
from msgspec.structs import replace

from tests.scripted import ScriptedProfile, marked
from tests.shelf.conftest import hub  # noqa: F401
from tests.shelf.ggufs import CHAT, EARS, publish, write_gguf
from tests.shelf.hub import TINY
from vestige.api.captures import AddText
from vestige.api.entries import AcceptReeval, GetEntry, Reevaluate
from vestige.api.erasure import Erase
from vestige.api.events import TryingModel
from vestige.api.exchange import Export
from vestige.api.models import (
    AdoptModels,
    ExamineProfile,
    GetProfile,
    ListProfiles,
    RemoveModels,
    TryProfile,
    UseProfile,
)
from vestige.api.patterns import GetRoast
from vestige.api.search import Search
from vestige.api.waiting import AwaitReading
from vestige.core.errors import ModelTrouble, Refused
from vestige.core.profiles import ProfileChoice
from vestige.core.reading.readings import Care, Label, Lens
from vestige.core.reading.trial import FEWEST_SAMPLES
from vestige.engine import Duty, open_engine
from vestige.models.files import catalogue
from vestige.models.generative import profile as generative
from vestige.models.generative.trials import samples
from vestige.models.profiles import required_models
from vestige.models.runtime import memory


class Located(ScriptedProfile):
    """In the generative profile's place: it finds its files, and signs its readings."""

    def __init__(self, locate, compact, cache):
        super().__init__()
        self.locate, self.embed = locate, compact.embed

    async def load(self):
        self.name = (await trio.to_thread.run_sync(self.locate)).name
        if self.name == "unloadable":
            raise ModelTrouble("errors.relayed", line="It won't load.")

    async def read(self, lens, texts, known=()):
        if self.name == "stuck" and texts != [samples()[0].text]:
            await trio.sleep_forever()
        if self.name == "broken":
            raise MemoryError
        marks = {"alarmist": "(urgent)", "sleepy": "crashed"}.get(self.name, "")
        return [replace(marked(f"{text} #free {marks}"), model=self.name) for text in texts]


@pytest.fixture(autouse=True)
def gemma_files(monkeypatch, tmp_path, hub):  # noqa: F811
    files = write_gguf(tmp_path / "gem.gguf", CHAT), write_gguf(tmp_path / "ears.gguf", EARS, 999)
    monkeypatch.setattr(generative, "GenerativeProfile", Located)
    monkeypatch.setattr(catalogue, "GEMMA", tuple(publish(hub, file) for file in files))
    monkeypatch.setattr(catalogue, "TEXT", (TINY,))
    monkeypatch.setattr(catalogue, "SPEECH", ())
    return [str(file) for file in files]


@pytest.fixture
def own(tmp_path):
    return str(write_gguf(tmp_path / "own.gguf", CHAT))


def readers(entry):
    return {reading.model for reading in entry.lenses.values()}


async def chosen(user):
    return (await user.ask(ListProfiles())).chosen


async def test_a_switch_reads_new_entries_and_changes_no_stored_one(user):
    before = await user.add("crashed after #standup")
    await user.ask(GetProfile("gemma"))
    assert await chosen(user) == ProfileChoice()
    await user.ask(UseProfile(" Gemma"))
    assert readers(await user.add("tea")) == {"gem"}
    assert await user.ask(GetEntry(before.id)) == before


async def test_another_processs_choice_is_followed_but_never_within_a_job(user, start, model, own):
    began, switched = trio.Event(), trio.Event()

    async def retry_after_the_switch(lens, texts):
        if lens is Lens.SKEPTICAL and not began.is_set():
            began.set()
            await switched.wait()
            raise MemoryError

    model.fault = retry_after_the_switch
    first = await user.ask(AddText("tea"))
    await began.wait()
    async with start(Duty.NONE) as other:
        await other.ask(UseProfile(own))
    switched.set()
    assert readers(await user.ask(AwaitReading(first.id))) == {"scripted"}
    assert readers(await user.add("toast")) == {"own"}


async def test_a_reeval_can_use_either_and_chooses_neither(user, own):
    entry = await user.add("crashed after #standup")
    again = await user.ask(Reevaluate(entry.id, own))
    assert again.diff["tags"] == (["standup"], ["standup", "free"])
    assert await chosen(user) == ProfileChoice()
    await user.ask(AcceptReeval(again))
    await user.ask(UseProfile(own))
    assert not (await user.ask(Reevaluate(entry.id))).diff
    assert (await user.ask(Reevaluate(entry.id, "compact"))).diff


async def test_a_search_has_its_query_read_by_the_compact_lenses(user, model, own):
    await user.ask(UseProfile(own))
    await user.ask(Search("tea"))
    assert {lens for lens, texts in model.batches if texts == ["tea"]} == set(Lens)


async def test_the_choice_outlives_erasing_and_is_in_no_export(user, own, tmp_path):
    await user.ask(UseProfile(own))
    await user.ask(Export(str(tmp_path / "out.zip")))
    with zipfile.ZipFile(tmp_path / "out.zip") as export:
        assert not any(b"own.gguf" in export.read(name) for name in export.namelist())
    await user.ask(Erase())
    assert await chosen(user) == ProfileChoice(own)


def model_file(tmp_path, name):
    return str(write_gguf(tmp_path / f"{name}.gguf", CHAT))


async def test_a_model_that_reads_worse_is_refused_unless_anyway(user, tmp_path):
    sleepy = model_file(tmp_path, "sleepy")
    with pytest.raises(Refused, match=r"sleepy.gguf reads worse.*--anyway"):
        await user.ask(UseProfile(sleepy))
    assert await chosen(user) == ProfileChoice()
    trial = await user.ask(TryProfile(sleepy))
    assert trial.model.wrong_labels > trial.compact.wrong_labels
    await user.ask(UseProfile(sleepy, anyway=True))
    assert (await user.add("tea")).reading.label.value is Label.CRASHED


async def test_only_a_model_that_passed_its_trial_can_alarm_anyone(user, own, tmp_path):
    alarmist = model_file(tmp_path, "alarmist")
    trial = await user.ask(TryProfile(alarmist))
    assert (trial.passed, trial.read, trial.compact.false_alarms) == (False, FEWEST_SAMPLES, 0)
    await user.ask(UseProfile(alarmist, anyway=True))
    entry = await user.add("tea")
    assert entry.reading.care.value is Care.PLAIN
    assert not (await user.ask(Reevaluate(entry.id))).new.quiet
    assert (await user.add("(urgent) help")).reading.care.value is Care.URGENT  # compact's say
    await user.ask(UseProfile(own))
    assert (await user.add("(urgent) now")).lenses[Lens.LITERAL].care is Care.URGENT


async def test_only_a_model_that_passed_its_trial_is_asked_for_lines(
    user, own, clock, tmp_path, monkeypatch
):
    async def write(self, instructions, material, *, most_characters):
        asked.add(self.name)

    asked = set()
    monkeypatch.setattr(Located, "writes", True)
    monkeypatch.setattr(Located, "write", write)
    for day in range(12):
        await user.add(f"Day {day}, just crashed.", clock.ago(day))
    for call in (UseProfile(model_file(tmp_path, "sleepy"), anyway=True), UseProfile(own)):
        await user.ask(call)
        await user.ask(GetRoast())
    assert asked == {"own"}


async def test_a_trial_is_held_once_and_again_when_the_file_changes(user, model, own, tmp_path):
    trial = await user.ask(TryProfile(own))
    assert trial.passed and trial.read == len(samples())
    model.batches.clear()
    await user.ask(UseProfile(own))
    assert not model.batches
    write_gguf(tmp_path / "own.gguf", CHAT, 999)
    assert await user.ask(TryProfile(own)) == trial
    assert model.batches


async def test_a_trial_that_is_stopped_or_breaks_off_leaves_nothing(user, tmp_path):
    with user.engine.events() as events:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(user.ask, UseProfile(model_file(tmp_path, "stuck")))
            assert [(await user.until(TryingModel, events)).done for _ in range(2)] == [0, 1]
            nursery.cancel_scope.cancel()
    with pytest.raises(ModelTrouble, match=r"broke off.*MemoryError"):
        await user.ask(UseProfile(model_file(tmp_path, "broken")))
    assert await chosen(user) == ProfileChoice()
    assert not list(user.host.models.rglob("*.trial"))


def cut(path, length):
    path.write_bytes(write_gguf(path, CHAT).read_bytes()[:length])


WRONG = {
    "no model file": lambda path: None,
    "no model file at": lambda path: path.mkdir(),
    "isn't a model": lambda path: path.write_text("<html>"),
    "cut short": lambda path: cut(path, -100),
    "cut short or": lambda path: cut(path, 60),
    "embedding model": lambda path: write_gguf(path, CHAT | {"llama.pooling_type": "1"}),
    "no chat template": lambda path: write_gguf(path, {}),
    "is a projector": lambda path: write_gguf(path, EARS),
    "won't load": lambda path: write_gguf(path, CHAT),
}


@pytest.mark.parametrize("why", WRONG)
async def test_a_wrong_file_gets_one_line_and_changes_nothing(user, own, tmp_path, why, capfd):
    await user.ask(UseProfile(own))
    WRONG[why](path := tmp_path / "unloadable.gguf")
    with pytest.raises(ModelTrouble, match=why):
        await user.ask(UseProfile(str(path)))
    assert await chosen(user) == ProfileChoice(own)
    assert capfd.readouterr().err == ""


async def test_only_an_audio_projector_is_taken_for_one(user, own, gemma_files):
    with pytest.raises(ModelTrouble, match="isn't an audio projector"):
        await user.ask(UseProfile(own, own))
    await user.ask(UseProfile(own, gemma_files[1]))
    assert await chosen(user) == ProfileChoice(own, gemma_files[1])


async def test_an_entry_waits_for_a_file_that_has_gone_until_compact_is_back(user, own):
    await user.ask(UseProfile(own))
    await trio.Path(own).unlink()
    entry = await user.ask(AddText("tea"))
    with pytest.raises(Refused, match="no model file"):
        await user.ask(AwaitReading(entry.id))
    assert "no model file" in (await user.ask(ExamineProfile())).trouble
    await user.ask(UseProfile("compact"))
    assert (await user.ask(AwaitReading(entry.id))).attempts == 1


async def test_removing_the_profile_in_use_goes_back_to_compact(user, own):
    await user.ask(GetProfile("gemma"))
    await user.ask(UseProfile("gemma"))
    await user.ask(RemoveModels("gemma"))
    assert await chosen(user) == ProfileChoice()
    assert [p.here for p in (await user.ask(ListProfiles())).profiles] == [True, False]
    await user.ask(UseProfile(own))
    await user.ask(RemoveModels(own))
    assert await chosen(user) == ProfileChoice()
    assert await trio.Path(own).exists()


async def test_too_little_memory_is_refused_before_anything_is_fetched(user, own, monkeypatch):
    monkeypatch.setattr(memory, "installed_bytes", lambda: 1_000_000_000)
    for call in (GetProfile("gemma"), UseProfile(own)):
        with pytest.raises(Refused, match=r"needs about 1.5 GB.*has 1.0 GB"):
            await user.ask(call)
    assert not user.host.models.exists()
    await user.ask(UseProfile(own, anyway=True))
    assert await chosen(user) == ProfileChoice(own)


def test_a_generative_profile_needs_the_compact_lenses_for_care(own):
    assert required_models(ProfileChoice(own), speech=False, search=False) == catalogue.LENSES


async def test_a_device_with_no_network_takes_gemma_from_files(
    host, model, gemma_files, own, tmp_path
):
    forged = bytearray((tmp_path / "gem.gguf").read_bytes())
    forged[-5] ^= 1
    (tmp_path / "forged").write_bytes(forged)
    async with open_engine(replace(host, online=False), Duty.NONE, model) as engine:
        for call, why in (
            (GetProfile("gemma"), "doesn't download"),
            (RemoveModels("compact"), "part of this app"),
            (AdoptModels((gemma_files[1], __file__)), "not one of Gemma's files"),
            (AdoptModels((str(tmp_path / "nothing"),)), "No such file"),
            (AdoptModels((str(tmp_path / "forged"),)), "doesn't match its checksum"),
        ):
            with pytest.raises((Refused, ModelTrouble), match=why):
                await engine.ask(call)
        assert not list(host.models.glob("[!.]*"))
        await engine.ask(AdoptModels((gemma_files[1],)))
        with pytest.raises(ModelTrouble, match="gem isn't on this device"):
            await engine.ask(UseProfile("gemma"))
        await engine.ask(AdoptModels(tuple(gemma_files)))
        await engine.ask(UseProfile("gemma"))
        assert (await engine.ask(ListProfiles())).chosen == ProfileChoice("gemma")
