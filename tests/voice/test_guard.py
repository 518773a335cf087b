import pytest
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.voice.guard import LineEvidence, breaches, guard, quotes_in

TEXT = 'Slept 5 hours. I always feel awful because Sam says "you\'re a lot" and {shrugs}.'
CLAIM = "Crashed in 9 entries on 4 days (2 Jan to 19 Jan)."
EVIDENCE = LineEvidence((TEXT,), (CLAIM, "therapy", "tired", "web3", "'90s"))

BAD = {
    "inner_state": [
        "You might be feeling flat.",
        "It seems you're avoiding the report.",
        "This could indicate a pattern.",
        "Sounds like a hard morning.",
        "You’re clearly at the end of it.",
        "You are tired.",
        "Are you okay?",
        "How did that make you feel?",
        "Deep down the report matters.",
        "Perhaps the standup is the problem.",
        "You don't want to start.",
        "Your body is asking for rest.",
        "There is real frustration here.",
        "THAT SUGGESTS A SLUMP.",
    ],
    "cause": [
        "Crashed because of the standup.",
        "The standup caused it.",
        "Late nights lead to slow mornings.",
        "That was due to the short night.",
        "Meetings drain you.",
        "The long standup wiped you out.",
        "You skipped lunch, so the crash followed.",
        "Sam is a trigger.",
        "Why did that happen?",
        "No wonder the afternoon went.",
    ],
    "praise": [
        "Well done for noticing.",
        "Great job.",
        "That is real progress.",
        "Be proud of that.",
        "Keep it up.",
        "Sent at last!",
    ],
    "comfort": [
        "It's okay to stop.",
        "That sounds really hard.",
        "Be kind to yourself.",
        "You've got this.",
        "I'm here for you.",
        "Sorry to hear it.",
        "That is completely understandable.",
        "Tomorrow is a new day.",
        "Everyone has days like this.",
    ],
    "insult": ["That was lazy.", "No excuses.", "Get a grip."],
    "diagnosis": [
        "Classic ADHD.",
        "That is burnout.",
        "A symptom of depression.",
        "Executive dysfunction at work.",
        "Raise the dose.",
    ],
    "wellness": [
        "Time for some self-care.",
        "Take a deep breath.",
        "It is all part of the journey.",
        "Set a boundary with Sam.",
        "Try mindfulness.",
    ],
    "frequency": [
        "You always crash after standup.",
        "This usually follows lunch.",
        "It happens every Tuesday.",
        "Lunch never happens.",
        "You keep doing this.",
    ],
    "gap": [
        "Welcome back.",
        "It's been a while.",
        "Nothing since your last entry.",
        "That ends the streak.",
        "No entries last week.",
        "Record more.",
    ],
    "unkept": [
        "You still haven't sent it.",
        "Another broken promise.",
        "The outline is overdue.",
        "You didn't follow through.",
        "Did you ever ring the vet?",
        "That was supposed to go on Friday.",
    ],
    "quote": [
        "You said “I give up”.",
        'You said "slept 5 hours".',
        "You said 'a wreck'.",
        "You said ‘a wreck’.",
        "You said “Slept 5 hours” and “ate nothing”.",
        "You said “Slept 5 hours.",
    ],
    "number": [
        "Slept 6 hours.",
        "Crashed in seven entries.",
        "Crashed in 4 entries on 9 days.",
        "That is 5 days.",
        "Crashed on 19 Feb.",
        "Recorded at 02:19.",
        "Just one entry.",
        "That is 80% of them.",
    ],
}


@pytest.mark.parametrize(("rule", "line"), [(r, line) for r in BAD for line in BAD[r]])
def test_a_bad_line_fails_by_its_own_rule(rule, line):
    assert rule in {breach.rule for breach in breaches(line, EVIDENCE)}


@pytest.mark.parametrize(
    "line",
    [
        CLAIM,
        "Nine entries on four days, the last on 19 Jan.",
        "After five hours of sleep, with Sam.",
        "You said “I always feel awful because Sam says”.",
        'You said "I always feel awful".',
        '“Sam says "you\'re a lot" and {shrugs}”, after “Slept 5 hours”.',
        "Filed under therapy, tired, web3 and '90s.",
        "What were you doing at the time?",
        "That's the lenses' count. Pick one.",
    ],
)
def test_a_line_of_counts_quotes_and_tags_passes(line):
    assert list(breaches(line, EVIDENCE)) == []


def test_the_users_words_are_theirs_only_inside_quotation_marks():
    assert guard(["You always feel awful."], EVIDENCE) is None


def test_words_between_two_true_quotes_are_still_checked():
    found = breaches("“Slept 5 hours” because “Sam says”.", EVIDENCE)
    assert [breach.words for breach in found] == ["because"]


def test_a_draft_that_fails_or_is_blank_gives_way_to_the_framed_line():
    framed = "You said “Slept 5 hours”."
    assert guard(["You seem low.", " ", framed], EVIDENCE) == framed
    assert guard(["Sleep: 5 hours.", framed], EVIDENCE) == "Sleep: 5 hours."


@given(st.lists(st.sampled_from([*"“”\"'‘’{}7 .!", "because", "always"]), min_size=1).map("".join))
def test_no_exact_quote_is_censored(words):
    line, evidence = f"You said “{words}”.", LineEvidence((words,))
    assert guard([line], evidence) == line
    assert quotes_in(line, evidence) == (words,)
