import numpy as np

from vestige.core.reading.readings import ItemKind, Label, SleepQuality
from vestige.models.compact import items, spans
from vestige.models.compact.heads import KINDS, Mark, Scores
from vestige.models.compact.passage import whole


def marked(text, *phrases):
    """A passage, and marks that are sure of each (phrase, marks)."""
    passage = whole(text)
    marks = np.full((len(passage.words), len(Mark)), -9, np.float32)
    for phrase, *given in phrases:
        first = [start for start, _ in passage.places].index(text.index(phrase))
        marks[first : first + len(whole(phrase).words), given] = 9
        if given[0] in KINDS:
            marks[first, Mark.BEGINS] = 9
    return passage, marks


def told(passage, marks, *kinds):
    return [items.describe(passage, marks, found) for found in items.find(passage, marks, kinds)]


def test_two_promises_with_no_punctuation_between_them_are_two_items():
    passage, marks = marked(
        "um i'll ring the vet told sam i'd pay friday",
        ("i'll ring the vet", Mark.COMMITMENT),
        ("told sam i'd pay friday", Mark.COMMITMENT),
        ("vet", Mark.TOPIC),
        ("sam", Mark.PERSON),
    )
    assert [(i.quote, i.start, i.name, i.to) for i in told(passage, marks, Mark.COMMITMENT)] == [
        ("i'll ring the vet", 3, "vet", None),
        ("told sam i'd pay friday", 21, None, "sam"),
    ]


def test_one_doubtful_word_does_not_split_an_episode():
    text = "I hit a, um, wall at three."
    passage, marks = marked(text, ("I hit a, um, wall at three.", Mark.CRASHED))
    marks[passage.words.index("um"), Mark.CRASHED] = -2
    [episode] = told(passage, marks, Mark.CRASHED)
    assert (episode.label, episode.quote) == (Label.CRASHED, text.rstrip("."))


def test_a_kind_that_is_known_to_be_there_gets_its_likeliest_words():
    passage, marks = marked("Soup, then flat out")
    marks[-2:, Mark.CRASHED] = marks[-2, Mark.BEGINS] = -1
    assert [item.quote for item in told(passage, marks, Mark.CRASHED)] == ["flat out"]


def test_facts_come_in_the_order_told_with_their_own_details():
    passage, marks = marked(
        "No Ritalin, slept badly",
        ("No Ritalin", Mark.DOSE, Mark.NOT_TAKEN),
        ("Ritalin", Mark.NAME),
        ("slept badly", Mark.SLEEP, Mark.POOR),
    )
    dose, sleep = told(passage, marks, Mark.SLEEP, Mark.DOSE)
    assert (dose.kind, dose.taken, dose.name) == (ItemKind.DOSE, False, "ritalin")
    assert (sleep.kind, sleep.quality) == (ItemKind.SLEEP, SleepQuality.POOR)


def test_a_tag_never_says_the_opposite_of_its_fact():
    passage, marks = marked(
        "Took my meds, no coffee",
        ("Took my meds", Mark.DOSE),
        ("meds", Mark.TAG, Mark.MISSED),
        ("no coffee", Mark.CAFFEINE, Mark.NOT_TAKEN),
        ("coffee", Mark.TAG, Mark.NAME),
    )
    marks = items.with_agreeing_tags(marks, items.find(passage, marks, [Mark.DOSE, Mark.CAFFEINE]))
    scores = Scores(None, None, None, None, marks, None, None, None, None)
    assert spans.tags(passage, scores, 0)[0] == ["meds", "no-coffee"]
