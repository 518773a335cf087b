import pytest

from vestige.api.entries import Edit, History
from vestige.api.patterns import GetPattern, ListPatterns
from vestige.api.waiting import CatchUp, GetQueue
from vestige.core.entries import Persona
from vestige.core.reading.corrections import Correction
from vestige.core.reading.readings import Care, Label, Verdict
from vestige.engine import Duty


def lines(entry):
    return [seen.text for seen in entry.observations], entry.follow_up, entry.callout


@pytest.mark.parametrize("persona", Persona)
async def test_a_plain_entry_gets_the_same_acknowledgment_from_every_persona(user, persona):
    for _ in range(4):
        entry = await user.add("crashed (plain) I'll ring @ana", persona=persona)
    assert lines(entry) == (["Saved."], None, None)
    assert entry.id in (await user.patterns())["Crashed"].entries


async def test_a_labelled_import_is_plain_until_its_care_is_read_in_the_background(
    start, model, clock
):
    async with start(Duty.NONE) as user:
        await user.bring_in(
            {"text": "Bought stamps", "at": clock.ago(1), "label": "crashed"},
            {"text": "Gone (urgent)", "at": clock.ago(2), "label": "crashed"},
        )
        assert [lines(e) for e in await user.ask(History())] == [(["Saved."], None, None)] * 2
        assert (await user.ask(GetQueue())).unscreened == 2
        assert not model.batches
    async with start() as user:
        await user.ask(CatchUp())
        light, grave = await user.ask(History())
        assert (await user.ask(GetQueue())).unscreened == 0
    assert (light.reading.care.value, grave.reading.care.value) == (Care.LIGHT, Care.URGENT)
    assert (light.reading.label.value, light.reading.label.verdict) == (Label.CRASHED, Verdict.USER)
    assert not light.lenses
    assert lines(grave) == ([], None, None)
    assert grave.safety_message is None


async def test_an_imported_line_can_be_quiet_without_a_label(user, clock):
    await user.bring_in({"text": "A row about money", "at": clock.ago(1), "quiet": True})
    await user.ask(CatchUp())
    [entry] = await user.ask(History())
    assert entry.lenses
    assert entry.reading.quiet


@pytest.mark.parametrize(("text", "care"), [("Stamps", Care.LIGHT), ("Gone (quiet)", Care.PLAIN)])
async def test_clearing_quiet_leaves_an_entry_no_lighter_than_it_was_read(user, text, care):
    entry = await user.add(text)
    await user.ask(Edit(entry.id, correction=Correction(quiet=True)))
    cleared = await user.ask(Edit(entry.id, correction=Correction(quiet=False)))
    assert cleared.reading.care.value is care


async def test_a_callout_never_calls_an_entry_stalling(user):
    for _ in range(3):
        entry = await user.add("busy-stalling")
    assert "omething like this in 3 entries" in entry.callout.text


async def test_a_plain_entry_is_quoted_on_its_patterns_page_and_not_in_the_list(user, clock):
    for text in ("crashed", "crashed (plain)", "crashed"):
        clock.advance(minutes=1)
        await user.add(text)
    [listed] = await user.ask(ListPatterns())
    assert [quote.text for quote in listed.quotes] == ["crashed"] * 2
    page = await user.ask(GetPattern(listed.pattern.id))
    assert page.quotes[1].text == "crashed (plain)"


async def test_a_callout_that_names_no_label_is_left_out_where_it_could_mean_another(user):
    for _ in range(3):
        entry = await user.add("{busy-stalling: dodged it all day} {deep-space: then read}")
    assert "omething like this" not in entry.callout.text


async def test_a_labelled_import_with_a_doubtful_word_is_not_quoted_before_its_care_is_read(
    start, clock
):
    texts = ("Flat after standup", "Flat after the funeral", "Flat after lunch")
    async with start(Duty.NONE) as user:
        await user.bring_in(
            *({"text": t, "at": clock.ago(n), "label": "crashed"} for n, t in enumerate(texts, 1))
        )
        page = await user.ask(GetPattern((await user.patterns())["Crashed"].id))
    assert [quote.text for quote in page.quotes] == [texts[0], None, texts[2]]
