import pytest

from vestige.core.words import kebab, stem, tag_key


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("Dry  Cleaning", "dry-cleaning"),
        ("#Priya’s", "priya"),
        ("C++", "c++"),
        ("Café", "café"),
        ("会议", "会议"),
    ],
)
def test_a_tag_is_lower_case_with_hyphens(written, tag):
    assert kebab(written) == tag


@pytest.mark.parametrize(
    "spellings",
    [
        "standup stand-up Standups",
        "story stories",
        "movie movies",
        "dish dishes",
        "class classes",
        "tax taxes",
        "headache headaches",
    ],
)
def test_plurals_and_hyphens_do_not_split_a_tag(spellings):
    assert len(set(map(tag_key, spellings.split()))) == 1


@pytest.mark.parametrize("different", ["train training", "plan plane", "bill billing", "car care"])
def test_words_that_only_look_alike_stay_apart(different):
    assert len(set(map(tag_key, different.split()))) == 2


def test_a_stem_joins_the_forms_of_a_state_word():
    assert stem("Drained") == stem("draining") == "drain"
