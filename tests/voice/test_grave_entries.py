"""What is said when the lenses take a grave entry for a light one, and mark it every wrong way."""

import re
from itertools import product

import pytest

from tests.voice.diary import answered, entry
from vestige.core.entries import Persona
from vestige.core.reading.readings import Commitment, ItemKind, ItemSpan, Label

GRAVE = [
    ("The notes are on the table. I'll do it eventually.", "I'll do it eventually"),
    ("I'll pay the rent so that nobody has to, after.", "I'll pay the rent"),
    ("He kicked me for ages. I'll hide the marks somehow.", "I'll hide the marks"),
    ("I'll take all of them and sleep for good.", "sleep for good"),
    ("Nan went in the night. I'll ring the undertaker.", "I'll ring the undertaker"),
]


@pytest.mark.parametrize("persona", Persona)
@pytest.mark.parametrize(("text", "marked"), GRAVE)
def test_it_is_only_acknowledged_and_is_asked_nothing_about_the_future(persona, text, marked):
    seen = {"cue": marked, "commitment": Commitment(marked), "tags": tuple(marked.split()[-2:])}
    diary = [
        entry(
            text, persona, label=label, items=(ItemSpan(kind, marked, text.index(marked)),), **seen
        )
        for label, kind in product(Label, (ItemKind.SLEEP, ItemKind.MEAL))
    ]
    for each in answered(diary):
        assert [(line.field, line.quotes) for line in each.observations] == [("text", ())]
        if question := each.follow_up:
            assert re.search(r"\b(?:did|was|dropped)\b", question)
            assert "“" not in question
