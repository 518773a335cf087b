import re
from collections import Counter

import pytest

from vestige.core.entries import Persona
from vestige.core.voice.frames import LineTemplate, Speaker
from vestige.core.voice.guard import LineEvidence, breaches
from vestige.wording import lookup

QUOTED = ["task"]
NAMED = ["time", "gap", "dose", "claim"]


def frames_under(table):
    for name, value in table.items():
        if isinstance(value, dict):
            yield from frames_under(value)
        else:
            yield from ((Persona(name), text) for text in value)


PAGES = {
    page: list(frames_under(lookup(page)))
    for page in ("observations", "follow_ups.frames", "patterns.callouts")
}


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("words", ["x", 'I ALWAYS feel “{0}” because 7 "things"?!'])
def test_every_frame_passes_the_guard(page, words):
    slots = dict.fromkeys(QUOTED, words) | dict.fromkeys(NAMED, "therapy 42")
    evidence = LineEvidence((words,), ("therapy 42",))
    lines = (LineTemplate.parse(text).fill(slots) for _, text in PAGES[page])
    assert {line: found for line in lines if (found := list(breaches(line, evidence)))} == {}


@pytest.mark.parametrize("page", PAGES)
def test_a_slot_of_the_users_words_stands_in_quotation_marks(page):
    for _, text in PAGES[page]:
        for slot in LineTemplate.parse(text).slots.intersection(QUOTED):
            assert text.count(f"{{{slot}}}") == text.count(f"“{{{slot}}}”"), text


@pytest.mark.parametrize("page", PAGES)
def test_no_frame_is_written_twice_or_shared_by_two_personas(page):
    counts = Counter(text for _, text in PAGES[page])
    assert [text for text, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("page", PAGES)
def test_no_frame_has_a_slot_for_any_other_words_or_speaks_of_the_machinery(page):
    for _, text in PAGES[page]:
        assert LineTemplate.parse(text).slots <= {*QUOTED, *NAMED}
        assert not re.search("lens|vote|candidate", text, re.IGNORECASE)


def test_every_follow_up_is_one_question():
    for _, text in PAGES["follow_ups.frames"]:
        assert text.endswith("?") and text.count("?") == 1, text


@pytest.mark.parametrize(
    ("frame", "cue", "line"),
    [
        ("You said “{cue}”.", "no", "You said “no”."),
        ("“{cue}”. Next.", "WHY?!", "“WHY?!” Next."),
        ("What came after “{cue}”?", "Too high?", "What came after “Too high”?"),
        ("You said “{cue}”.", "{cue} {0}", "You said “{cue} {0}”."),
    ],
)
def test_a_quote_and_its_frame_share_their_punctuation(frame, cue, line):
    assert LineTemplate.parse(frame).fill({"cue": cue}) == line


@pytest.mark.parametrize("persona", Persona)
def test_a_pool_is_used_up_before_a_frame_returns_and_the_oldest_returns_first(persona):
    said, pool = [], lookup(f"patterns.callouts.{persona}")
    for _ in range(len(pool) + 1):
        speaker = Speaker("patterns", persona, 0, "\n".join(reversed(said)))
        said.append(next(speaker.lines(["callouts"], {"claim": "Claim."})))
    assert len(set(said)) == len(pool)
    assert said[-1] == said[0]
