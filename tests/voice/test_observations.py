import datetime as dt

import pytest
from msgspec.structs import replace

from tests.voice.diary import answered, marked_entry, revised
from vestige.core.entries import ObservationKind as Kind
from vestige.core.entries import Persona
from vestige.core.moments import Moment
from vestige.core.reading.readings import Care, Field, Label, Verdict
from vestige.core.voice.observations import observe, observe_again

each_persona = pytest.mark.parametrize("persona", Persona)

TASK = "I'll ring the bank tomorrow"
PROMISE = f"{{commitment bank: {TASK}}}."
CRASH = "{dose: took the 30 at 7am}. {crashed: A wall at 11.30am}."


def told(entry, earlier=()):
    return [(seen.kind, seen.quotes, seen.field) for seen in observe(entry, earlier)]


@each_persona
@pytest.mark.parametrize("care", [care for care in Care if care is not Care.LIGHT])
def test_an_entry_that_is_not_light_gets_one_neutral_line_in_place_of_any_it_had(persona, care):
    [before] = answered([marked_entry(f"{CRASH} {PROMISE}", persona)])
    after = revised(before, care=Field(care, Verdict.USER))
    for lines in (observe(after, []), observe_again(before, after, [])):
        assert [(seen.text, seen.quotes) for seen in lines] == [("Saved.", ())]


@each_persona
def test_what_the_chips_show_is_acknowledged_and_not_echoed(persona):
    text = "{sleep: Slept 5 hours}, {meal lunch: skipped lunch}, {crashed: flat by eleven}."
    assert told(marked_entry(text, persona)) == [(Kind.THEME, (), "text")]


@each_persona
def test_the_time_from_a_dose_to_a_crash_is_told_every_time(persona):
    for each in answered([marked_entry(CRASH, persona)] * 2):
        [seen] = each.observations
        assert "about 4.5 hours" in seen.text


@pytest.mark.parametrize(
    "text",
    [
        "{dose: took the 30 at 11am}. {crashed: A wall at 7am}.",
        "{dose: took the 30}. {crashed: A wall at 11am}.",
        "{dose: took the 10 at 9am}. " + CRASH,
    ],
)
def test_no_gap_is_told_unless_one_dose_came_before_one_crash(text):
    assert told(marked_entry(text)) == [(Kind.THEME, (), "text")]


def test_a_line_stays_through_a_correction_unless_its_evidence_has_changed():
    [before] = answered([marked_entry(PROMISE)])
    retoned = revised(before, tone=Field("calm", Verdict.USER))
    assert observe_again(before, retoned, [before]) == before.observations
    assert observe_again(before, revised(before, items=()), [])[0].quotes == ()


@each_persona
def test_a_label_from_the_clock_speaks_of_when_it_was_recorded(persona):
    at = Moment.of(dt.datetime(2027, 1, 5, 2, 14, tzinfo=dt.UTC))
    late = replace(marked_entry("Tea.", persona), moment=at)
    (seen,) = observe(revised(late, label=Field(Label.GOBLIN_HOURS, Verdict.CLOCK)), [])
    assert "recorded" in seen.text.lower() and "02:14" in seen.text
