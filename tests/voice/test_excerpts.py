import pytest

from vestige.core.voice.excerpts import LONGEST, trim, widen_to_clause


@pytest.mark.parametrize(
    ("text", "phrase", "quote"),
    [
        ("Rain. I'm not wiped out, for once.", "wiped out", "I'm not wiped out"),
        ("Rang Mrs. Bell at 4:15 again. Nothing.", "4:15", "Rang Mrs. Bell at 4:15 again"),
        ("Tea, and then the form sat there.", "the form sat", "the form sat there"),
        ('He just said "well, there we are".', "He just said", "He just said"),
        ("tea " * 30 + "i gave up on the form and went", "gave up on the", "gave up on"),
        ("tea " * 30 + "and i rang the vet but he was out", "rang the", "i rang the vet"),
        ("Sometimes it works. No time left.", "time", "No time left"),
        ("Done.", "not in it", None),
    ],
)
def test_a_phrase_is_quoted_with_its_clause_when_that_is_short_and_whole(text, phrase, quote):
    assert widen_to_clause(phrase, text) == quote


def test_a_long_quote_is_cut_between_words():
    text = "banana " * 40
    assert trim(text) == " ".join(["banana"] * (LONGEST // len("banana ")))
