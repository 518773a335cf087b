import datetime as dt
from itertools import product

import pytest
from msgspec.structs import replace

from vestige.api.entries import AcceptReeval, Edit, Reevaluate
from vestige.api.erasure import Delete, Undelete
from vestige.api.upkeep import SetSetting
from vestige.api.waiting import AwaitReading
from vestige.core.entries import Entry, Origin, Persona, Status
from vestige.core.errors import Refused
from vestige.core.lessons import Advice, PhraseRule
from vestige.core.moments import Moment
from vestige.core.reading.corrections import Correction, final_reading
from vestige.core.reading.readings import Label, Lens, LensReading, Verdict
from vestige.core.settings import SmallHours
from vestige.features.learning.api import ApplyRule, Decision
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.phrases import SearchableText


def abstaining(model):
    async def read(lens, texts):
        label = Label.BRAIN_DUMP if lens is Lens.INFERENTIAL else None
        return [LensReading("scripted", label) for _ in texts]

    model.fault = read


def test_whatever_the_lenses_say_a_rule_counts_unless_the_other_two_outvote_it():
    advice = (Advice("rule", PhraseRule("soup", Label.CRASHED), "soup"),)
    moment = Moment(dt.date(2027, 1, 1), None, "UTC")
    blank = Entry("id", "soup", moment, Origin.TYPED, Persona.WITNESS, Status.DONE, advice=advice)
    for labels in product([*Label, None], repeat=3):
        lenses = {lens: LensReading("m", label) for lens, label in zip(Lens, labels, strict=True)}
        entry = replace(blank, lenses=lenses)
        entry = replace(entry, reading=final_reading(entry, SmallHours()))
        (literal, _, skeptical), label = labels, entry.reading.label
        outvoted = literal is skeptical and literal not in (None, Label.BRAIN_DUMP)
        assert label.counted is (literal if outvoted else Label.CRASHED)
        episodes = [item.label for item in entry.reading.counted_items]
        assert (Label.CRASHED in episodes) == (label.counted is Label.CRASHED)
        assert (entry.suggested_label is Label.CRASHED) == (label.value is not Label.CRASHED)


async def test_a_label_that_lost_is_suggested_and_the_reading_names_its_rule(pupil):
    rule = await pupil.keeps()
    entry = await pupil.add("My brain is SOUP, deep-space")
    assert (entry.reading.label.value, entry.suggested_label) == (Label.DEEP_SPACE, Label.CRASHED)
    assert entry.advice == (Advice(rule.id, rule.lesson, "brain is SOUP"),)
    assert entry.lenses[Lens.INFERENTIAL].label is Label.DEEP_SPACE
    assert (await pupil.ask(Reevaluate(entry.id))).diff == {}
    taken = await pupil.ask(Edit(entry.id, correction=Correction(entry.suggested_label)))
    assert (taken.reading.label.value, taken.suggested_label) == (Label.CRASHED, None)


async def test_a_rule_advises_alike_under_a_generative_profile(pupil, model):
    abstaining(model)
    model.writes = True
    rule = await pupil.keeps()
    entry = await pupil.add("Soup brain on the bus")
    assert entry.advice == (Advice(rule.id, rule.lesson, "Soup brain"),)
    label = entry.reading.label
    assert (label.value, label.verdict) == (Label.CRASHED, Verdict.RULE)


async def test_a_proposal_advises_nothing_and_a_quiet_entry_gets_no_advice(pupil):
    await pupil.teaches()
    [proposal] = await pupil.having(RuleState.PROPOSED)
    assert (await pupil.add("soup brain")).advice == ()
    with pytest.raises(Refused, match="only a proposal"):
        await pupil.ask(ApplyRule(proposal.rule.id))
    await pupil.answers(Decision.KEEP)
    assert (await pupil.add("(quiet) soup brain")).advice == ()


async def test_only_an_explicit_act_applies_a_rule_to_old_entries(pupil, model, clock):
    abstaining(model)
    old = await pupil.add("soup brain at the dentist", clock.ago(9, "02:00"))
    rule = await pupil.keeps()
    await pupil.ask(SetSetting("small_hours", "off"))
    await pupil.ask(Edit(old.id, at=clock.ago(8), correction=Correction(tone="flat")))
    await pupil.ask(AcceptReeval(await pupil.ask(Reevaluate(old.id))))
    await pupil.ask(Undelete(await pupil.ask(Delete(old.id))))
    await pupil.ask(Edit(old.id, "soup brain at the optician"))
    old = await pupil.ask(AwaitReading(old.id))
    assert (old.advice, old.reading.label.value) == ((), Label.BRAIN_DUMP)

    [applied] = await pupil.ask(ApplyRule(rule.id))
    assert (applied.id, applied.reading.label.value) == (old.id, Label.CRASHED)
    assert applied.reading.label.verdict is Verdict.RULE
    assert await pupil.ask(ApplyRule(rule.id)) == []


async def test_advice_goes_with_the_words_and_with_the_rule(pupil, model):
    abstaining(model)
    rule = await pupil.keeps()
    edited, deleted, other = [await pupil.add(f"soup brain {n}") for n in range(3)]
    assert (await pupil.ask(Edit(edited.id, "no soup brain"))).advice == ()
    undo = await pupil.ask(Delete(deleted.id))
    await pupil.decides(rule, Decision.FORGET)
    for entry in (await pupil.again(other), await pupil.ask(Undelete(undo))):
        assert (entry.advice, entry.reading.label.value) == ((), Label.BRAIN_DUMP)


@pytest.mark.parametrize(
    ("phrase", "text", "quote"),
    [
        ("soup brain", "Proper Soup-Brain today", "Soup-Brain"),
        ("soup brain", "no energy, soup brain", "soup brain"),
        ("soup brain", "can't shake the soup brain", "soup brain"),
        ("soup brain", "soup brain hasn't lifted", "soup brain"),
        ("soup brain", "No soup brain today", None),
        ("soup brain", "didn’t get any soup brain", None),
        ("soup brain", "no sign of soup brain", None),
        ("soup brain", "the soup brain has finally lifted", None),
        ("soup brain", "Had soup. Brain fine.", None),
        ("soup brain", "made soup and brain teasers", None),
        ("no spoons", "I don't have any spoons", "don't have any spoons"),
        ("no spoons", "washed the spoons", None),
        ("on the moon", "I'm On the moon again", "On the moon"),
        ("on the moon", "not on the moon", None),
        ("on the moon", "a full moon", None),
        ("code 9", "a code 9 situation", "code 9"),
        ("code 9", "code 4, 9 times", None),
        ("took naps", "took 3 naps", "took 3 naps"),
    ],
)
def test_a_phrase_is_found_as_it_is_meant(phrase, text, quote):
    assert SearchableText(text).find(SearchableText(phrase)) == quote
