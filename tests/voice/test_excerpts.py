import pytest

from vestige.core.excerpts import LONGEST, in_clause, trim
from vestige.core.slots import vague_word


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
    assert in_clause(phrase, text) == quote


def test_a_long_quote_is_cut_between_words():
    text = "banana " * 40
    assert trim(text) == " ".join(["banana"] * (LONGEST // len("banana ")))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I'll deal with it later.", "later"),
        ("Took ages but it came out well.", "ages"),
        ("Honestly I'm fine.", "fine"),
        ("Did stuff, went home.", "stuff"),
        ("The slides are basically finished.", "basically"),
        ("Somehow it's evening.", "Somehow"),
        ("Two hours later I found it.", None),
        ("Left as soon as it ended.", None),
        ("Paid the parking fine.", None),
        ("She wants the other kind of jam.", None),
        ("Three loads of washing.", None),
        ('The doctor wrote "probably nothing".', None),
        ("Kai says it's fine.", None),
    ],
)
def test_a_word_is_vague_only_where_the_writer_uses_it_vaguely(text, word):
    found = vague_word(text)
    assert (found and found[1]["word"]) == word
