import pytest
import trio
from msgspec.structs import replace

from tests.scripted import marked
from vestige.api.captures import AddText
from vestige.api.entries import AcceptReeval, Confirm, Edit, GetEntry, Reevaluate
from vestige.api.events import LensFinished
from vestige.api.waiting import AwaitReading
from vestige.core.errors import Refused
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Commitment, Field, Label, Lens, LensReading, Verdict


def relabel(model, label):
    async def read(lens, texts):
        return [replace(marked(text), label=label) for text in texts]

    model.fault = read


async def test_a_correction_outlives_new_text_and_a_re_eval(user):
    entry = await user.add("crashed #standup ~flat")
    await user.ask(Edit(entry.id, correction=Correction(label="Deep Space", tags=("Bird Map",))))
    await user.ask(Edit(entry.id, text="busy-stalling #tax ~stuck"))
    await user.ask(AwaitReading(entry.id))
    reading = (await user.ask(AcceptReeval(await user.ask(Reevaluate(entry.id))))).reading
    assert reading.label == Field(Label.DEEP_SPACE, Verdict.USER)
    assert [tag.name for tag in reading.counted_tags] == ["bird-map"]
    assert reading.tone == Field("stuck", Verdict.CONSENSUS)


async def test_a_reading_of_the_old_text_never_overwrites_an_edit(user, model):
    edited = trio.Event()

    async def fault(lens, texts):
        if lens is Lens.SKEPTICAL:
            await edited.wait()

    model.fault = fault
    with user.engine.events() as events:
        entry = await user.ask(AddText("crashed"))
        await user.until(LensFinished, events)
    await user.ask(Edit(entry.id, text="deep-space"))
    edited.set()
    assert (await user.ask(AwaitReading(entry.id))).reading.label.value is Label.DEEP_SPACE


async def test_a_commitment_is_a_quote_and_goes_when_its_words_do(user):
    entry = await user.add("#vet closed. I’ll phone the vet at nine")
    with pytest.raises(Refused, match="isn't in the entry"):
        await user.ask(Edit(entry.id, correction=Correction(commitment="I will phone")))
    entry = await user.ask(Edit(entry.id, correction=Correction(commitment="i'll phone the vet")))
    assert entry.reading.commitment.counted == Commitment("I’ll phone the vet", "vet")
    await user.ask(Edit(entry.id, text="#vet closed"))
    assert (await user.ask(AwaitReading(entry.id))).reading.commitment.value is None


async def test_a_correction_takes_a_pattern_below_its_threshold_and_back(user, clock):
    entries = [await user.add("crashed", clock.ago(days)) for days in (3, 2, 1)]
    changed = await user.ask(Edit(entries[2].id, correction=Correction(label="brain-dump")))
    assert (changed.callout, changed.recurrence_link) == (None, None)
    assert (await user.patterns(True))["Crashed"].life.state is PatternState.BELOW_THRESHOLD
    changed = await user.ask(Edit(entries[2].id, correction=Correction(label="crashed")))
    assert changed.callout is None and "Crashed" in await user.patterns()


async def test_candidates_count_only_once_confirmed(user, model, clock):
    async def only_inferential(lens, texts):
        return [marked(t) if lens is Lens.INFERENTIAL else LensReading("x") for t in texts]

    model.fault = only_inferential
    entries = [await user.add("crashed #tea", clock.ago(days)) for days in (3, 2, 1)]
    assert entries[0].reading.label.verdict is Verdict.CANDIDATE
    assert await user.patterns() == {}
    confirmed = [await user.ask(Confirm(entry.id)) for entry in entries]
    assert [tag.name for tag in confirmed[0].reading.counted_tags] == ["tea"]
    assert list(await user.patterns()) == ["Crashed"]


async def test_a_re_eval_changes_nothing_until_it_is_accepted(user, model):
    entry = await user.add("crashed")
    assert (await user.ask(Reevaluate(entry.id))).diff == {}
    relabel(model, Label.DEEP_SPACE)
    reeval = await user.ask(Reevaluate(entry.id))
    assert reeval.diff.keys() == {"label", "episodes"}
    assert reeval.shown_diff == {"label": (Label.CRASHED, Label.DEEP_SPACE)}
    assert await user.ask(GetEntry(entry.id)) == entry
    assert (await user.ask(AcceptReeval(reeval))).reading.label.value is Label.DEEP_SPACE


async def test_a_re_eval_of_text_since_edited_is_refused(user):
    entry = await user.add("crashed")
    reeval = await user.ask(Reevaluate(entry.id))
    await user.ask(Edit(entry.id, text="tea"))
    with pytest.raises(Refused, match="has changed"):
        await user.ask(AcceptReeval(reeval))


async def test_moving_an_entry_keeps_its_zone_and_moves_the_clock_verdict(user, clock):
    entry = await user.add("tea")
    clock.fly_to("Asia/Tokyo")
    moved = await user.ask(Edit(entry.id, at="2027-03-20T02:00"))
    assert moved.moment.isoformat() == "2027-03-20T02:00:00+01:00"
    assert moved.reading.label == Field(Label.GOBLIN_HOURS, Verdict.CLOCK)
    undated = await user.ask(Edit(entry.id, at="2027-03-20"))
    assert undated.reading.label.value is Label.BRAIN_DUMP


async def test_quiet_can_be_set_and_cleared(user):
    entry = await user.add("crashed. I'll ring @ana")
    hushed = await user.ask(Edit(entry.id, correction=Correction(quiet=True)))
    assert (hushed.observations, hushed.reading.commitment.value) == ((), None)
    cleared = await user.ask(Edit(entry.id, correction=Correction(quiet=False)))
    assert cleared.observations and cleared.reading.commitment == entry.reading.commitment
