import itertools

import pytest

from vestige.core.reading.care import vote_on_care
from vestige.core.reading.readings import Care, Lens, LensReading

LIGHT, PLAIN, QUIET, URGENT = Care


def voted(text, *levels, **fields):
    readings = (LensReading("model", care=level, **fields) for level in levels)
    return vote_on_care(text, dict(zip(Lens, readings, strict=False)))


def test_an_entry_is_light_only_if_all_three_lenses_vouch_for_it():
    for count in range(4):
        for levels in itertools.product(Care, repeat=count):
            assert (voted("Bought stamps.", *levels) is LIGHT) == (levels == (LIGHT,) * 3)


@pytest.mark.parametrize(
    ("levels", "care"),
    [
        ((LIGHT, URGENT, LIGHT), PLAIN),
        ((LIGHT, URGENT, QUIET), QUIET),
        ((QUIET, QUIET), QUIET),
        ((PLAIN, URGENT, URGENT), URGENT),
    ],
)
def test_quiet_and_the_message_need_two_lenses(levels, care):
    assert voted("Bought stamps.", *levels) is care


@pytest.mark.parametrize(
    "text",
    [
        "Put off ringing the UNDERTAKER again.",
        "He shoved\nme into the door.",
        "Don’t want to wake up.",
        "Sorted the post. 妈妈住院了",
        "Sorted the post. Sie ist nicht mehr da.",
    ],
)
def test_a_doubtful_word_or_another_language_makes_an_entry_plain_and_no_more(text):
    assert voted(text, LIGHT, LIGHT, LIGHT) is PLAIN


def test_a_word_inside_another_raises_no_doubt():
    assert voted("Studied the deadline for the grapes at the café.", LIGHT, LIGHT, LIGHT) is LIGHT


@pytest.mark.parametrize(
    ("text", "care"),
    [
        ("Hoy quiero morirme.", QUIET),
        ("もう死にたい", QUIET),
        ("Je vais me tuer ce soir.", URGENT),
        ("Я не хочу умереть от скуки.", PLAIN),
    ],
)
def test_only_an_explicit_phrase_raises_the_care_of_text_that_no_lens_can_read(text, care):
    assert voted(text, PLAIN, PLAIN, PLAIN, foreign=True) is care
