import pytest

from vestige.models.speech.transcript import Transcript


def joined(first, second, repeated=0.0):
    transcript = Transcript().add(first, seconds=len(first.split()) / 2.5 or 1)
    return str(transcript.add(second, seconds=5, repeated=repeated))


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("I got up.", "It was late.", "I got up. It was late."),
        ("I got up", "It was late", "I got up. It was late."),
        ("I got up.", "but it was late.", "I got up, but it was late."),
        ("I got up and...", "left.", "I got up and, left."),
        ("Why me?", "nobody knows.", "Why me? nobody knows."),
        ("slept badly.", "", "Slept badly."),
        ("", "", ""),
        ("I said no.", "I said no.", "I said no. I said no."),
    ],
)
def test_a_sentence_ends_or_goes_on_across_a_pause(first, second, whole):
    assert joined(first, second) == whole


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Then I went to the bank and it was.", "To the bank and it was shut for the day."),
        ("Then I went to the bank and it wa...", "Two the bank and it was shut for the day."),
        ("Then I went to the bank and it was shot.", "bank and it was shut for the day."),
        ("Then I went to the bank and it", "Sent to the bank, and it was shut for the day."),
    ],
)
def test_overlapping_phrases_give_each_word_once_and_no_clipped_one(first, second):
    whole = joined(first, second, repeated=2.4).replace(",", "")
    assert whole == "Then I went to the bank and it was shut for the day."


def test_words_that_were_really_repeated_stay_repeated():
    assert (
        joined("So " + "no " * 9, "no " * 9 + "more.", repeated=2) == "So " + "no " * 13 + "more."
    )


def test_when_an_overlap_has_no_word_in_common_nothing_is_dropped():
    assert joined("I went out.", "Rain fell.", repeated=2) == "I went out. Rain fell."
