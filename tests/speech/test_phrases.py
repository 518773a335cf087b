from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.speech.sounds import babble, blocks, clicks, fan, hiss, hum, pcm, silence, tone
from vestige.core.audio import BYTES_PER_SECOND
from vestige.models.speech.phrases import Pace, PhraseCutter

PACES = pytest.mark.parametrize("pace", [Pace.LIVE, Pace.BACKLOG])


def cut(data, pace, size=6400, **options):
    cutter, phrases = PhraseCutter(**options), []
    for block, now in [*((block, pace) for block in blocks(data, size)), (b"", Pace.ENDED)]:
        cutter.add(block)
        while phrase := cutter.cut(now):
            phrases.append(phrase)
    return phrases


def once_each(phrases):
    return b"".join(phrase.pcm[round(phrase.repeated * BYTES_PER_SECOND) :] for phrase in phrases)


def lengths(phrases):
    return [len(phrase.pcm) / BYTES_PER_SECOND for phrase in phrases]


def sentences(count, seconds=5, pause=0.6):
    return [part for seed in range(count) for part in (babble(seconds, seed), silence(pause))]


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.integers(1, 120), st.integers(0, 40)), min_size=1, max_size=4),
    st.sampled_from([Pace.LIVE, Pace.BACKLOG]),
    st.sampled_from([6401, 50_000, 10**7]),
)
def test_all_speech_is_passed_on_once_and_in_order(quarters, pace, size):
    spoken = [babble(length / 4, seed) for seed, (length, _) in enumerate(quarters)]
    pauses = [silence(pause / 4) for _, pause in quarters]
    data = pcm(*(part for pair in zip(spoken, pauses, strict=True) for part in pair), silence(0.02))
    phrases = cut(data, pace, size)
    assert once_each(phrases).replace(b"\0", b"") == data.replace(b"\0", b"")
    assert max(lengths(phrases)) <= 27


def test_a_live_phrase_is_given_in_the_pause_that_ends_it():
    cutter, sentence = PhraseCutter(), pcm(babble(5))
    cutter.add(sentence)
    assert cutter.cut(Pace.LIVE) is None
    cutter.add(pcm(silence(0.5)))
    assert sentence in cutter.cut(Pace.LIVE).pcm
    assert cutter.cut(Pace.ENDED) is None


def test_a_few_words_wait_for_more_unless_the_pause_is_long():
    assert len(cut(pcm(*sentences(2, seconds=1, pause=0.6)), Pace.LIVE)) == 1
    assert len(cut(pcm(*sentences(2, seconds=1, pause=2)), Pace.LIVE)) == 2


def test_a_backlog_is_cut_into_long_phrases():
    data = pcm(*sentences(8))
    assert len(cut(data, Pace.LIVE)) == 8
    assert lengths(cut(data, Pace.BACKLOG)) == pytest.approx([22.4, 22.4], abs=0.5)


@PACES
def test_speech_with_no_pause_is_cut_with_an_overlap(pace):
    phrases = cut(pcm(babble(60)), pace)
    assert len(phrases) > 2
    for before, after in pairwise(phrases):
        assert 2 <= after.repeated <= 3
        assert before.pcm.endswith(after.pcm[: round(after.repeated * BYTES_PER_SECOND)])


@pytest.mark.parametrize(("gain", "noise"), [(0.01, 0), (1, 0.04), (0.02, 0.0005)])
def test_pauses_are_found_in_quiet_speech_and_over_noise(gain, noise):
    speech = gain * np.concatenate(sentences(3))
    phrases = cut(pcm(speech + hiss(16.8, noise)), Pace.LIVE)
    assert np.cumsum(lengths(phrases)) == pytest.approx([5.3, 10.9, 16.5], abs=0.3)


@PACES
def test_a_murmur_after_a_shout_is_kept(pace):
    murmur = babble(2, seed=1) / 100
    assert pcm(murmur) in once_each(cut(pcm(3 * babble(5), silence(1), murmur), pace))


@PACES
def test_a_long_silence_shrinks(pace):
    assert sum(lengths(cut(pcm(babble(3), silence(100), babble(3)), pace))) < 9


@PACES
@pytest.mark.parametrize("sound", [silence, hiss, fan, hum, tone, clicks])
def test_steady_noise_and_clicks_make_no_phrase(sound, pace):
    assert cut(pcm(sound(30)), pace) == []


def test_keeping_all_passes_on_even_noise():
    assert once_each(cut(pcm(fan(30)), Pace.BACKLOG, keep_all=True)) == pcm(fan(30))


@pytest.mark.parametrize("size", [0, 1, 639, 641])
def test_next_to_no_sound_makes_no_phrase(size):
    assert cut(b"\x07" * size, Pace.LIVE) == []
