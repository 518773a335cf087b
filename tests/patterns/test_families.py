import tomllib
from pathlib import Path

import pytest

from training.examples import TONES
from vestige.core.patterns.families import family_of, is_state_word
from vestige.wording import lookup

TRAINING = Path(__file__).parents[2] / "training"


@pytest.mark.parametrize("word", ["wiped", "spent", "exhausted", "worn-out", "drains"])
def test_words_close_in_meaning_share_a_head_word(word):
    assert family_of(word) == "drained"


@pytest.mark.parametrize(
    "pair",
    [
        "wired drained",
        "calm anxious",
        "hopeful hopeless",
        "focused unfocused",
        "rested restless",
        "motivated unmotivated",
        "happy unhappy",
    ],
)
def test_opposites_never_share_a_family(pair):
    one, other = map(family_of, pair.split())
    assert one != other and None not in (one, other)


def test_every_tone_has_a_family_and_other_words_have_none():
    assert all(map(family_of, TONES))
    assert family_of("teapot") is None and not is_state_word("drain")


def test_the_shipped_families_hold_the_whole_vocabulary_and_cross_no_pole():
    poles = tomllib.loads((TRAINING / "vocabulary.toml").read_text())
    pole_of = {w: name for name, pole in poles.items() for w in " ".join(pole.values()).split()}
    families = {head: words.split() for head, words in lookup("families.words").items()}
    assert sorted(word for words in families.values() for word in words) == sorted(pole_of)
    assert all(pole_of[w] == pole_of[head] for head in families if head for w in families[head])
