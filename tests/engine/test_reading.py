import logging

import pytest
import trio
from msgspec.structs import replace

from tests.scripted import marked
from vestige.api.captures import AddText
from vestige.api.entries import GetEntry, History, RetryEntry
from vestige.api.events import Indexed, LensFinished
from vestige.api.upkeep import SetSetting
from vestige.api.waiting import AwaitReading, CatchUp, CaughtUp, GetQueue
from vestige.core.entries import MAX_CHARACTERS, Persona, Status
from vestige.core.errors import ModelTrouble, Refused
from vestige.core.reading.jobs import with_job
from vestige.core.reading.readings import Care, Flag, FlagKind, Label, Lens, LensReading
from vestige.engine import Duty
from vestige.store.work.queue import BATCH_ENTRIES


async def test_a_typed_entry_is_read_three_ways_and_gets_no_follow_up(user):
    entry = await user.add("crashed after #standup, *wiped ~flat. I'll ring @ana")
    assert (entry.status, entry.attempts, entry.follow_up) == (Status.DONE, 1, None)
    assert set(entry.lenses) == set(Lens)
    assert entry.reading.label.counted is Label.CRASHED
    assert [tag.name for tag in entry.reading.counted_tags] == ["standup", "wiped"]
    assert entry.reading.commitment.counted.topic == "ana"
    assert 1 <= len(entry.observations) <= 2


async def test_the_persona_changes_the_wording_and_not_the_reading(user):
    entries = [await user.add("crashed after #standup", persona=p) for p in Persona]
    assert entries[0].reading == entries[1].reading == entries[2].reading
    assert len({entry.observations[0].text for entry in entries}) == 3


async def test_the_default_persona_is_a_setting(user):
    await user.ask(SetSetting("persona", "Editor"))
    assert (await user.add("tea")).persona is Persona.EDITOR


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (AddText(" \n\u200b"), "empty"),
        (AddText("a" * (MAX_CHARACTERS + 1)), "100,000"),
        (AddText("tea", at="a while back"), "isn't a date"),
        (AddText("tea", persona="coach"), "witness, hardass, editor"),
    ],
)
async def test_bad_input_is_refused_by_name_and_stores_nothing(user, call, cause):
    with pytest.raises(Refused, match=cause):
        await user.ask(call)
    assert await user.ask(History()) == []


async def test_capture_never_waits_for_a_lens(user, model):
    async def hang(lens, texts):
        await trio.sleep_forever()

    model.fault = hang
    saved = [await user.ask(AddText(f"entry {n}")) for n in range(50)]
    assert {entry.id for entry in await user.ask(History())} == {entry.id for entry in saved}


async def test_a_lens_that_fails_twice_is_heard_the_third_time(user, model):
    failures = [RuntimeError("first"), RuntimeError("second")]

    async def fault(lens, texts):
        if lens is Lens.LITERAL and failures:
            raise failures.pop(0)

    model.fault = fault
    entry = await user.add("crashed")
    assert (entry.status, entry.attempts, len(entry.lenses)) == (Status.DONE, 3, 3)
    assert entry.last_error == "literal: RuntimeError: second"


@pytest.mark.parametrize("rubbish", [{"label": "jubilant"}, {"tags": None}, {"tone": "\ud83d"}])
async def test_a_reading_that_could_not_be_read_back_is_a_failed_attempt(user, model, rubbish):
    async def fault(lens, texts):
        return [replace(marked(texts[0]), **rubbish)] if lens is Lens.LITERAL else None

    model.fault = fault
    entry = await user.add("crashed")
    assert (entry.status, entry.attempts, len(entry.lenses)) == (Status.DONE, 3, 2)
    assert await user.ask(History()) == [entry]


@pytest.mark.parametrize("fault", ["raises", "hangs", "invents a quote", "answers twice"])
async def test_two_lenses_carry_the_vote_when_the_third_never_answers_well(user, model, fault):
    async def misbehave(lens, texts):
        if lens is not Lens.SKEPTICAL:
            return None
        if fault == "hangs":
            await trio.sleep_forever()
        if fault == "raises":
            raise MemoryError
        return (
            [marked("")] * 2 if fault == "answers twice" else [LensReading("x", cue="never said")]
        )

    model.fault, model.patience = misbehave, 0.01
    entry = await user.add("crashed")
    assert (entry.status, entry.attempts) == (Status.DONE, 3)
    assert set(entry.lenses) == {Lens.LITERAL, Lens.INFERENTIAL}
    assert entry.reading.label.counted is Label.CRASHED
    assert entry.last_error.startswith("skeptical: ")


async def test_an_entry_that_too_few_lenses_survive_fails_and_can_be_retried(user, model):
    async def fault(lens, texts):
        if lens is not Lens.INFERENTIAL:
            raise RuntimeError

    model.fault = fault
    entry = await user.add("crashed", at="2027-03-20T03:00")
    assert (entry.status, entry.reading.label.value) == (Status.FAILED, None)
    assert "Fewer than two" in entry.reading.label.note
    model.fault = None
    await user.ask(RetryEntry(entry.id))
    entry = await user.ask(AwaitReading(entry.id))
    assert (entry.status, entry.attempts, entry.last_error) == (Status.DONE, 1, None)
    with pytest.raises(Refused, match="hasn't failed"):
        await user.ask(RetryEntry(entry.id))


async def test_one_bad_entry_does_not_sink_its_batch(start, model):
    async def fault(lens, texts):
        if "poison" in texts:
            raise RuntimeError

    model.fault = fault
    async with start(Duty.NONE) as user:
        for text in ("tea", "poison", "toast"):
            await user.ask(AddText(text))
        before = await user.ask(GetQueue())
    async with start() as user:
        assert await user.ask(CatchUp(before)) == CaughtUp(read=2, failed=1)


async def test_without_its_model_an_entry_waits_and_spends_no_attempt(user, model):
    model.load_error = ModelTrouble("models.damaged", name="encoder", profile="compact")
    entry = await user.ask(AddText("crashed"))
    with pytest.raises(Refused, match="vestige models get compact"):
        await user.ask(AwaitReading(entry.id))
    assert await user.ask(GetEntry(entry.id)) == entry
    model.load_error = None
    assert (await user.ask(AwaitReading(entry.id))).attempts == 1


async def test_an_orderly_stop_in_mid_read_is_never_held_against_an_entry(start, model):
    async def fault(lens, texts):
        if lens is Lens.SKEPTICAL:
            await trio.sleep_forever()

    model.fault = fault
    async with start(Duty.NONE) as user:
        entry = await user.ask(AddText("crashed"))
    for _ in range(8):
        async with start() as user:
            with user.engine.events() as events:
                await user.until(LensFinished, events)
            assert (await user.ask(GetEntry(entry.id))).status is Status.READING
    model.fault = None
    async with start() as user:
        assert (await user.ask(AwaitReading(entry.id))).status is Status.DONE


async def test_an_entry_that_keeps_crashing_the_resolver_is_set_aside_alone(
    start, caplog, monkeypatch
):
    def buggy(entry, job, results):
        assert "poison" not in entry.text
        return with_job(entry, job, results)

    monkeypatch.setattr("vestige.actors.resolver.with_job", buggy)
    async with start(Duty.NONE) as user:
        for text in ("tea", "poison marker", "toast"):
            await user.ask(AddText(text))
        before = await user.ask(GetQueue())
    with caplog.at_level(logging.DEBUG):
        async with start() as user:
            assert await user.ask(CatchUp(before)) == CaughtUp(read=2, failed=1)
            [failed] = [e for e in await user.ask(History()) if e.status is Status.FAILED]
    assert failed.text == "poison marker" and "set aside" in failed.last_error
    assert "crashed with" in caplog.text and "marker" not in caplog.text


async def test_a_capture_overtakes_an_import_which_is_read_newest_first_in_batches(start, model):
    lines = [
        {"text": f"old {n}", "at": f"2026-01-01T10:{n // 60:02}:{n % 60:02}"} for n in range(90)
    ]
    async with start(Duty.NONE) as user:
        await user.bring_in(*lines)
        await user.ask(AddText("fresh"))
        before = await user.ask(GetQueue())
    async with start() as user:
        assert await user.ask(CatchUp(before)) == CaughtUp(read=91, failed=0)
    batches = [texts for lens, texts in model.batches if lens is Lens.LITERAL]
    assert [text for batch in batches for text in batch] == [
        "fresh",
        *(line["text"] for line in reversed(lines)),
    ]
    assert len(batches) == 4


async def test_an_imports_last_90_days_are_ready_while_the_rest_is_being_read(user, model, clock):
    async def fault(lens, texts):
        if "ancient" in texts:
            await trio.sleep_forever()

    model.fault = fault
    lines = [{"text": f"crashed {n}", "at": clock.ago(n)} for n in range(1, 2 * BATCH_ENTRIES + 1)]
    with user.engine.events() as events:
        await user.bring_in(*lines, {"text": "ancient", "at": clock.ago(400)})
        await user.until(Indexed, events)
    queue = await user.ask(GetQueue())
    assert (queue.waiting, queue.unindexed) == (1, 1)
    *recent, _ = await user.ask(History())
    assert {entry.recurrence_link for entry in recent} == {(await user.patterns())["Crashed"].id}


async def test_two_engines_on_one_store_read_each_entry_once(start, model):
    async with start() as one, start() as other, trio.open_nursery() as nursery:
        for n in range(20):
            nursery.start_soon((one, other)[n % 2].add, f"entry {n}")
    read = [text for lens, texts in model.batches if lens is Lens.LITERAL for text in texts]
    assert sorted(read) == sorted(f"entry {n}" for n in range(20))


async def test_the_small_hours_go_by_the_clock_where_the_entry_was_made(user, clock):
    evening = await user.add("tea", at="2027-03-19T22:30")
    night = await user.add("toast", at="2027-03-19T04:59")
    clock.fly_to("Asia/Tokyo")
    assert (night.reading.label.value, night.reading.label.verdict) == ("goblin-hours", "clock")
    assert await user.ask(History(since="2027-03-19", until="2027-03-19")) == [evening, night]
    assert evening.moment.isoformat() == "2027-03-19T22:30:00+01:00"
    assert evening.reading.label.value is Label.BRAIN_DUMP


async def test_moving_the_small_hours_moves_goblin_hours_on_old_entries_too(user):
    night, morning = (
        await user.add("tea", "2027-03-19T03:00"),
        await user.add("tea", "2027-03-19T09:00"),
    )
    await user.ask(SetSetting("small_hours", "08:00-11:59"))
    assert [e.id for e in await user.ask(History(label="Goblin Hours"))] == [morning.id]
    await user.ask(SetSetting("small_hours", "false"))
    assert [e.id for e in await user.ask(History(label="brain-dump"))] == [morning.id, night.id]


async def test_the_spellings_of_a_tag_are_one_tag(user):
    entries = [await user.add(f"the #{tag}") for tag in ("standup", "stand-up", "Standups")]
    assert {entry.reading.counted_tags[0].name for entry in entries} == {"standup"}
    assert len(await user.ask(History(tag="Stand Up"))) == 3


@pytest.mark.parametrize("care", [Care.QUIET, Care.URGENT])
async def test_a_quiet_entry_is_counted_but_nothing_is_said_of_it(user, care):
    await user.add("crashed")
    await user.add("crashed")
    entry = await user.add(f"crashed ({care}). I'll ring @ana")
    assert (entry.observations, entry.callout, entry.reading.commitment.value) == ((), None, None)
    assert bool(entry.safety_message) == (care is Care.URGENT)
    assert entry.id in (await user.patterns())["Crashed"].entries


async def test_an_import_never_shows_the_safety_message(user):
    await user.bring_in({"text": "(urgent)", "at": "2020-01-01", "id": "old"})
    entry = await user.ask(AwaitReading("old"))
    assert entry.reading.quiet and entry.safety_message is None


async def test_a_claim_of_again_is_flagged_only_until_an_earlier_entry_bears_it_out(user, model):
    async def doubt(lens, texts):
        flags = (Flag(FlagKind.UNSUPPORTED_RECURRENCE, ("again",)),)
        return [replace(marked(text), flags=flags) for text in texts]

    model.fault = doubt
    first = await user.add("crashed again", "2027-03-18T12:00")
    second = await user.add("crashed again", "2027-03-19T12:00")
    assert [len(entry.reading.flags) for entry in (first, second)] == [1, 0]
