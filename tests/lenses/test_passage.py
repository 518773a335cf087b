from hypothesis import given
from hypothesis import strategies as st

from vestige.models.compact.passage import MOST_WORDS, clauses, parts, whole
from vestige.models.runtime.encoder import WINDOW, lay_out

texts = st.lists(
    st.sampled_from(["word", "and", ". ", ", ", " ", "é", "会", "-", "\n"]), max_size=900
)


def test_compounds_contractions_and_times_are_one_word_each():
    words = whole("Didn’t make the stand-up at 9:30!!!").words
    assert words == ["Didn't", "make", "the", "stand-up", "at", "9:30", "!!!"]


@given(st.text() | texts.map("".join))
def test_the_parts_hold_every_visible_character_once(text):
    found = list(parts(text))
    seen = "".join(text[start:end] for part in found for start, end in part.places)
    assert seen == "".join(text.split())
    assert all(0 < len(part.words) <= MOST_WORDS for part in found)


def test_a_long_entry_is_cut_between_sentences():
    found = list(parts("The boiler man came and went again. " * 60))
    assert len(found) > 1
    assert {part.words[-1] for part in found} == {"."}


def test_clauses_end_at_punctuation_and_before_linking_words():
    words = whole("Slept fine, woke at two but got up anyway.").words
    found = [" ".join(words[start:end]) for start, end in clauses(words)]
    assert found == ["Slept fine ,", "woke at two", "but got up anyway ."]


@given(st.lists(st.integers(1, 200), min_size=1, max_size=MOST_WORDS))
def test_every_word_keeps_its_first_piece_and_the_window_never_overflows(lengths):
    tokens, begins = lay_out([[word] * n for word, n in enumerate(lengths)], -1, -2)
    assert len(tokens) <= WINDOW
    assert [tokens[begin] for begin in begins] == list(range(len(lengths)))
