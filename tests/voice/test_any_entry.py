"""What holds for every entry: labelled ones, and any text with any reading."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.voice.diary import answered, as_entry, entry, labelled
from vestige.core.entries import Persona
from vestige.core.reading.readings import Commitment, Flag, FlagKind, ItemKind, ItemSpan, Label


def assert_well_answered(each):
    if not each.reading.light:
        assert ([seen.text for seen in each.observations], each.follow_up) == (["Saved."], None)
        return
    assert 1 <= len(each.observations) <= 2
    for seen in each.observations:
        assert seen.quotes or seen.field
        assert all(quote in each.text and f"“{quote}”" in seen.text for quote in seen.quotes)
    for line in (each.follow_up or "", *(seen.text for seen in each.observations)):
        assert "\n" not in line and len(line) < 320


def sample(count, persona):
    return [
        as_entry(row, persona) for row in random.Random(persona.value).sample(labelled(), count)
    ]


FACTS = [ItemKind.SLEEP, ItemKind.DOSE, ItemKind.MEAL]


@pytest.mark.parametrize("persona", Persona)
def test_labelled_entries_are_answered(persona):
    for each in answered(sample(500, persona)):
        assert_well_answered(each)


def test_the_same_diary_gets_the_same_lines():
    assert answered(sample(30, Persona.EDITOR)) == answered(sample(30, Persona.EDITOR))


@st.composite
def entries(draw):
    pieces = st.sampled_from(
        [*"“”\"'{}.,?!…\n -7会😀İ", "because ", "I always ", "later", "x" * 150]
    )
    text = draw(st.lists(pieces, min_size=1).map("".join).filter(str.strip))
    starts = st.integers(0, len(text) - 1)
    quotes = st.builds(lambda at, size: text[at : at + size], starts, st.integers(1, 200))
    names = st.sampled_from(["because", "no-7", "no-", "-", '6"', "{0}", "c++", "later"])
    pairs = st.sampled_from([FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH])
    singles = st.sampled_from([FlagKind.VAGUE_COMMITMENT, FlagKind.UNSUPPORTED_RECURRENCE])
    flags = st.builds(Flag, pairs, st.tuples(quotes, quotes))
    flags |= st.builds(Flag, singles, st.tuples(quotes))
    return entry(
        text,
        draw(st.sampled_from(Persona)),
        label=draw(st.none() | st.sampled_from(Label)),
        cue=draw(st.none() | quotes),
        tags=tuple(draw(st.lists(names, max_size=4))),
        state_tags=tuple(draw(st.lists(names, max_size=1))),
        commitment=draw(st.none() | st.builds(Commitment, quotes, st.none() | names)),
        items=tuple(
            ItemSpan(kind, quote, text.index(quote))
            for kind, quote in draw(st.lists(st.tuples(st.sampled_from(FACTS), quotes), max_size=2))
        ),
        flags=tuple(draw(st.lists(flags, max_size=2))),
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(entries(), min_size=1, max_size=2))
def test_any_text_with_any_reading_is_answered(diary):
    for each in answered(diary):
        assert_well_answered(each)
