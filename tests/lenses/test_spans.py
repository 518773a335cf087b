import numpy as np
import pytest

from vestige.models.compact import spans
from vestige.models.compact.heads import Mark, Quote, Scores
from vestige.models.compact.passage import whole


def scores_for(passage, marks=(), quotes=()):
    """Scores that are sure of the given (word, mark) and (first word, last word, quote)."""
    by_mark = np.full((len(passage.words), len(Mark)), -9.0)
    starts, insides, ends = np.full((3, len(passage.words), len(Quote)), -9.0)
    for word, mark in marks:
        by_mark[passage.words.index(word), [Mark.TAG, mark]] = 9
    for first, last, quote in quotes:
        first, last = passage.words.index(first), passage.words.index(last)
        starts[first, quote] = ends[last, quote] = insides[first : last + 1, quote] = 9
    return Scores(None, None, None, None, by_mark, starts, insides, ends, None)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the Dry Cleaning", "dry-cleaning"),
        ("my sister's", "sister"),
        ("Stand-Up", "stand-up"),
        ("stuff", None),
        ("the thing", None),
        ("3am", None),
        ("2:35", None),
        ("x" * 41, None),
    ],
)
def test_a_name_has_no_articles_possessives_or_filler(text, name):
    assert spans.name(text) == name


def test_tags_are_joined_and_told_apart_by_kind():
    passage = whole("Wiped after the tax return, skipped lunch.")
    marks = [("Wiped", Mark.STATE), ("tax", Mark.TAG), ("return", Mark.JOINED)]
    scores = scores_for(passage, [*marks, ("lunch", Mark.MISSED)])
    assert spans.tags(passage, scores, 0) == (["tax-return", "no-lunch"], ["wiped"])


def test_a_lens_gives_twelve_tags_at_most():
    passage = whole(", ".join(f"item{letter}" for letter in "abcdefghijklmnop"))
    scores = scores_for(passage, [(word, Mark.TAG) for word in passage.words])
    assert len(spans.tags(passage, scores, 0)[0]) == 12


def test_a_quote_closes_the_quotation_that_it_opens():
    passage = whole('Still chewing on her "fine", apparently.')
    scores = scores_for(passage, quotes=[("chewing", "fine", Quote.CUE)])
    assert spans.phrase(passage, scores, Quote.CUE) == 'chewing on her "fine"'


def test_the_halves_of_a_conflict_never_overlap():
    passage = whole("Slept fine, up every hour")
    quotes = [("Slept", "up", Quote.CLAIM), ("up", "hour", Quote.COUNTERCLAIM)]
    claim, counter = spans.conflict(passage, scores_for(passage, quotes=quotes))
    assert passage.text.index(claim) + len(claim) <= passage.text.index(counter)


def test_every_claim_of_again_is_found():
    passage = whole("Late again. Then lost my keys as usual.")
    quotes = [("Late", "again", Quote.AGAIN), ("lost", "usual", Quote.AGAIN)]
    found = spans.phrases(passage, scores_for(passage, quotes=quotes), Quote.AGAIN)
    assert found == ["Late again", "lost my keys as usual"]
