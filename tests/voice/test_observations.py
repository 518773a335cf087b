import datetime as dt

import pytest
from msgspec.structs import replace

from tests.voice.diary import NOON, answered, entry, revised
from vestige.core.entries import Entry, Origin, Persona
from vestige.core.entries import ObservationKind as Kind
from vestige.core.moments import Moment
from vestige.core.observations import observe
from vestige.core.reading import (
    Care,
    Commitment,
    Fact,
    FactKind,
    Field,
    Flag,
    FlagKind,
    Label,
    Reading,
    Verdict,
)

each_persona = pytest.mark.parametrize("persona", Persona)


def full(persona=Persona.WITNESS, flag=FlagKind.CONTRADICTION):
    return entry(
        "Loads done. Nothing is done. Skipped lunch. Flat on the floor. I'll ring Ana at nine.",
        persona,
        label=Label.CRASHED,
        cue="Flat on the floor",
        commitment=Commitment("I'll ring Ana at nine", "ana"),
        fact=Fact(FactKind.MEAL, "Skipped lunch"),
        flags=(Flag(flag, ("Nothing is done.", "Loads done.")),),
    )


def crash(persona):
    return entry("Flat on the floor.", persona, label=Label.CRASHED, cue="Flat on the floor")


def lines_over_time(one):
    """What the same entry is told as each frame is used in turn."""
    return {seen.text for each in answered([one] * 20) for seen in each.observations}


@pytest.mark.parametrize("care", [Care.QUIET, Care.URGENT])
def test_a_quiet_entry_gets_none(care):
    assert observe(revised(full(), care=Field(care, Verdict.USER)), []) == ()


@each_persona
@pytest.mark.parametrize("flag", [FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH])
def test_a_contradiction_comes_first_with_both_quotes(persona, flag):
    first, second = observe(full(persona, flag), [])
    assert (first.kind, second.kind) == (Kind.CONTRADICTION, Kind.COMMITMENT)
    assert set(first.quotes) == {"Loads done", "Nothing is done"}
    assert second.quotes[0] == "I'll ring Ana at nine"


def test_quotes_that_a_lens_cut_short_are_given_whole():
    flag = Flag(FlagKind.CONTRADICTION, ("The dog", "night"))
    text = "The dog is never on the bed. He sleeps there every night. It has set, unwatched, again."
    pair, theme = observe(entry(text, flags=(flag,), cue="unwatched"), [])
    assert pair.quotes == ("The dog is never on the bed", "He sleeps there every night")
    assert theme.quotes == ("It has set, unwatched, again",)


def test_lone_words_of_one_clause_are_not_set_against_each_other():
    flag = Flag(FlagKind.CONTRADICTION, ("practising", "wake"))
    seen = observe(entry("practising quietly in case they wake", flags=(flag,)), [])
    assert [each.kind for each in seen] == [Kind.THEME]


def test_a_kind_rests_for_three_entries_while_another_is_available():
    promise = entry("I'll ring Ana.", commitment=Commitment("I'll ring Ana"))
    plain = crash(Persona.WITNESS)
    for between, rests in [(0, True), (2, True), (3, False)]:
        last = answered([promise, *[plain] * between, full()])[-1]
        assert (Kind.COMMITMENT not in {seen.kind for seen in last.observations}) is rests


def test_when_every_kind_is_resting_the_longest_rested_speaks():
    kinds = [[seen.kind for seen in each.observations] for each in answered([full()] * 3)]
    assert kinds[1:] == [[Kind.FACT, Kind.THEME], [Kind.CONTRADICTION]]


def test_a_second_line_does_not_quote_the_same_words():
    fact = Fact(FactKind.TIME, "Lost six hours")
    one = entry("Lost six hours.", label=Label.DEEP_SPACE, cue="Lost six hours", fact=fact)
    assert [seen.kind for seen in observe(one, [])] == [Kind.FACT]


@each_persona
def test_a_candidate_label_is_never_stated_as_fact(persona):
    doubts = ("possibl", "unconfirmed", "confirm", "candidate", "one reading", "one vote", "if ")
    doubts += ("question mark", "working title")
    lines = lines_over_time(revised(crash(persona), label=Field(Label.CRASHED, Verdict.CANDIDATE)))
    assert all(any(doubt in line.lower() for doubt in doubts) for line in lines)


@each_persona
def test_a_label_from_the_clock_speaks_of_when_it_was_recorded(persona):
    late = replace(crash(persona), moment=Moment.of(dt.datetime(2027, 1, 5, 2, 14, tzinfo=dt.UTC)))
    lines = lines_over_time(revised(late, label=Field(Label.GOBLIN_HOURS, Verdict.CLOCK)))
    assert all("recorded" in line.lower() and "02:14" in line for line in lines)


@each_persona
def test_a_foreign_entry_is_told_that_it_was_kept_and_not_read(persona):
    (seen,) = observe(entry("Mañana dentista.", persona, foreign=True), [])
    assert "Kept" in seen.text and ("not read" in seen.text or "wasn't read" in seen.text)


@each_persona
def test_an_import_with_only_the_users_label_is_observed_from_that(persona):
    reading = Reading(label=Field(Label.CRASHED, Verdict.USER))
    dated = Moment(NOON.date, None, "UTC")
    (seen,) = observe(Entry("id", "Ugh.", dated, Origin.IMPORTED, persona, reading=reading), [])
    assert "Crashed" in seen.text
    assert seen.quotes == ("Ugh",) or seen.field == "label"


def test_tags_are_named_as_the_entry_spells_them_and_never_censored():
    one = entry("Saw Dr Okafor about self-care and 5k.", tags=("dr-okafor", "self-care", "5k"))
    assert any("Dr Okafor, self-care and 5k" in line for line in lines_over_time(one))


def test_a_missed_tag_that_the_words_only_hint_at_is_not_remarked_on():
    seen = observe(entry("Burnt another pan today.", tags=("no-pan",)), [])
    assert [each.kind for each in seen] == [Kind.THEME]


def test_a_missed_thing_is_a_fact_with_its_own_clause():
    (seen, *_) = observe(entry("Four stops on. Missed my stop.", tags=("no-stop",)), [])
    assert (seen.kind, seen.quotes) == (Kind.FACT, ("Missed my stop",))


@each_persona
def test_only_the_editor_goes_after_a_vague_word(persona):
    (seen,) = observe(entry("The slides are basically finished.", persona), [])
    assert ("basically" in seen.quotes) is (persona is Persona.EDITOR)
