import datetime as dt

import pytest
from msgspec.structs import replace

from tests.voice.diary import answered, entry, revised
from vestige.core.entries import ObservationKind as Kind
from vestige.core.entries import Persona
from vestige.core.moments import Moment
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Fact,
    FactKind,
    Field,
    Flag,
    FlagKind,
    Label,
    Verdict,
)
from vestige.core.voice.observations import observe, observe_again

each_persona = pytest.mark.parametrize("persona", Persona)

TASK = "I'll ring the bank at nine"


def full(persona=Persona.WITNESS):
    return entry(
        f"Loads done. Nothing is done. Skipped lunch again. Flat on the floor. {TASK}.",
        persona,
        label=Label.CRASHED,
        cue="Flat on the floor",
        commitment=Commitment(TASK, "bank"),
        fact=Fact(FactKind.MEAL, "Skipped lunch"),
        flags=(
            Flag(FlagKind.CONTRADICTION, ("Nothing is done.", "Loads done.")),
            Flag(FlagKind.UNSUPPORTED_RECURRENCE, ("again",)),
        ),
    )


def crash(persona):
    return entry("Flat on the floor.", persona, label=Label.CRASHED, cue="Flat on the floor")


@each_persona
@pytest.mark.parametrize("care", [care for care in Care if care is not Care.LIGHT])
def test_an_entry_that_is_not_light_gets_one_neutral_line_in_place_of_any_it_had(persona, care):
    before = answered([full(persona)])[0]
    after = revised(before, care=Field(care, Verdict.USER))
    for lines in (observe(after, []), observe_again(before, after, [])):
        assert [(seen.text, seen.quotes) for seen in lines] == [("Saved.", ())]


@each_persona
def test_a_task_and_a_fact_are_noted_and_no_flag_is(persona):
    lines = [(seen.kind, seen.quotes) for seen in observe(full(persona), [])]
    assert lines == [(Kind.COMMITMENT, (TASK,)), (Kind.FACT, ("Skipped lunch",))]


@each_persona
def test_with_nothing_to_add_an_entry_is_acknowledged_and_not_echoed(persona):
    (seen,) = observe(crash(persona), [])
    assert (seen.field, seen.quotes) == ("text", ())


def test_only_the_figure_is_quoted_from_a_sentence_about_sleep():
    text = "With him shouting I slept about 3 hours"
    (seen,) = observe(entry(text, fact=Fact(FactKind.SLEEP, text)), [])
    assert seen.quotes == ("slept about 3 hours",)


def test_a_kind_rests_for_three_entries_while_another_is_available():
    promise = entry(TASK, commitment=Commitment(TASK))
    plain = crash(Persona.WITNESS)
    for between, rests in [(0, True), (2, True), (3, False)]:
        last = answered([promise, *[plain] * between, full()])[-1]
        assert (Kind.COMMITMENT not in {seen.kind for seen in last.observations}) is rests


def test_when_every_kind_is_resting_one_speaks():
    assert len(answered([full()] * 2)[-1].observations) == 1


@each_persona
def test_words_that_the_follow_up_quoted_are_not_quoted_again(persona):
    task = "I'll send the invoice at some point"
    [each] = answered([entry(task, persona, commitment=Commitment(task))])
    said = " ".join([each.follow_up, *(seen.text for seen in each.observations)])
    assert said.count("invoice") == said.count("some point") == 1


@each_persona
def test_a_label_from_the_clock_speaks_of_when_it_was_recorded(persona):
    late = replace(crash(persona), moment=Moment.of(dt.datetime(2027, 1, 5, 2, 14, tzinfo=dt.UTC)))
    (seen,) = observe(revised(late, label=Field(Label.GOBLIN_HOURS, Verdict.CLOCK)), [])
    assert "recorded" in seen.text.lower() and "02:14" in seen.text
