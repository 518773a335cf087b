"""Drain and PrefixSpan against the libraries that they stand in for, and the normaliser."""

import pytest
from drain3.drain import Drain
from hypothesis import given, settings
from hypothesis import strategies as st
from prefixspan import PrefixSpan

from bench.harness import examples
from vestige.features.counts.rules.doubts import corrects
from vestige.features.counts.rules.drain import drain
from vestige.features.counts.rules.phrases import CLOSE, SIMILARITY
from vestige.features.counts.rules.prefixspan import frequent_subsequences
from vestige.features.counts.rules.sentences import as_written, normalised

seeded = settings(derandomize=True, deadline=None, database=None)


def agrees_with_drain3(sentences, similarity=SIMILARITY):
    miner = Drain(depth=4, sim_th=similarity, max_children=10**9, parametrize_numeric_tokens=False)
    members = {}
    for sentence in sentences:
        members.setdefault(miner.add_log_message(" ".join(sentence))[0], []).append(sentence)
    theirs = [(list(cluster.log_template_tokens), said) for cluster, said in members.items()]
    ours = [(cluster.template, cluster.sentences) for cluster in drain(sentences, similarity)]
    assert sorted(ours) == sorted(theirs)
    return ours


def test_drain_agrees_with_drain3_on_entries():
    said = (words for row in examples()[:5000] for words in normalised(row["text"]))
    clusters = agrees_with_drain3([words for words in dict.fromkeys(said) if len(words) > 2])
    assert sum(len(sentences) > 2 for _, sentences in clusters) > 50


@seeded
@given(
    st.sampled_from([3, 5, 8, 15]),
    st.sampled_from(["ab", "abcd", "abcdefgh"]),
    st.sampled_from([SIMILARITY, CLOSE]),
    st.randoms(use_true_random=True),
)
def test_drain_agrees_with_drain3_where_templates_tie(length, words, similarity, chance):
    said = (tuple(chance.choices(words, k=length)) for _ in range(80))
    agrees_with_drain3(list(dict.fromkeys(said)), similarity)


def test_two_words_are_not_alike_for_sharing_the_first():
    assert len(list(drain([("so", "tired"), ("so", "good")], SIMILARITY))) == 2


@seeded
@given(st.lists(st.lists(st.integers(0, 3), max_size=12), max_size=10), st.integers(1, 4))
def test_prefixspan_agrees_with_the_library(days, support):
    oracle = PrefixSpan(days)
    oracle.maxlen, theirs = 6, []
    oracle.frequent(
        support, callback=lambda order, at: theirs.append((tuple(order), len(at), max(at)[0]))
    )
    assert sorted(frequent_subsequences(days, support, 6)) == sorted(theirs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I’ll do it,TOMORROW... Maybe!", "ill do it tomorrow|maybe"),
        ("Saw Dr. Roy at 10:30 p.m. for 1.5 hours", "saw dr roy at 0 p m for 0 hours"),
        ("- 'half-done' <*> \r\n🧠", "half-done|🧠"),
        ("会议太长。累了", "会 议 太 长|累 了"),
        ("Опять УСТАЛА. मैं थक गई। हाँ", "опять устала|मैं थक गई|हाँ"),
    ],
)
def test_the_normaliser_gives_sentences_of_plain_words(text, expected):
    assert "|".join(map(" ".join, normalised(text))) == expected


@seeded
@given(st.text("aİ1 '’-.,:。会\n\x85") | st.text())
def test_each_plain_word_has_its_written_one(text):
    assert list(map(len, normalised(text))) == list(map(len, as_written(text)))


@pytest.mark.parametrize(
    "text",
    [
        "No, I meant Tuesday",
        "no i meant the other report",
        "The dentist. Sorry, I meant the doctor.",
        "Correction: it was two hours",
        "Scratch that, I did eat.",
        "Actually, that wasn’t a crash",
        "I meant to say Priya",
        "Please ignore my last entry",
        "Okay so scratch that, it was two hours",
        "Actually, it was Tuesday, not Monday.",
        "Oh wait, that was yesterday",
        "No, I meant to put 3 hours",
        "When I said fine I meant numb",
        "Earlier I said I ate lunch but I didn't",
        "*dentist, not doctor",
    ],
)
def test_a_text_can_take_back_an_earlier_one(text):
    assert corrects(text)


@pytest.mark.parametrize(
    "text",
    [
        "I meant to ring the bank and sorted the cutlery.",
        "No lunch again.",
        "I said no and I meant it.",
        "Actually got the report done.",
        "Edited the thesis, with corrections from Ana.",
        "I meant to write the report.",
        "I meant to say goodbye",
        "I meant every word of that email",
        "Update: finished the report",
        "Correction fluid all over my desk",
        "No, it's not fair that I do everything",
        "To clarify the brief I rang Sam",
        "I mistyped my password six times",
        "I said I'd ring her but I didn't",
        "Sorry state of the kitchen.",
    ],
)
def test_a_plan_or_a_refusal_takes_nothing_back(text):
    assert not corrects(text)
