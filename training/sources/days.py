"""The entries of days/: written from simulated days, with every item and its truth.

Those of casual/ have the same shape without dates. They are short and plain, as real remarks are.
"""

import msgspec
from msgspec import Struct

from training.examples import Answers, Example, words_under
from training.sources.items import Told, answers, fitting_tones
from training.splits import Split, files
from vestige.core.reading.readings import Care
from vestige.models.compact.heads import Mark
from vestige.models.compact.passage import Passage, Span, whole


class DayEntry(Struct, frozen=True, omit_defaults=True):
    """A line of days/*.jsonl. Tags are spans of characters, and a writer marked only a few."""

    text: str
    at: str | None = None
    tone: str | None = None
    care: Care = Care.LIGHT
    items: tuple[Told, ...] = ()
    tags: tuple[Span, ...] = ()
    state_tags: tuple[Span, ...] = ()
    missed_tags: tuple[Span, ...] = ()


def entries(split: Split, folder: str = "days") -> list[DayEntry]:
    """Return the entries of a split, with their truth."""
    decode = msgspec.json.Decoder(DayEntry).decode_lines
    return [entry for file in files(folder, split) for entry in decode(file.read_bytes())]


def load(split: Split, folder: str = "days") -> list[Example]:
    """Return the examples of a split."""
    return [_example(entry) for entry in entries(split, folder)]


def _example(entry: DayEntry) -> Example:
    passage = whole(entry.text)
    marks, quotes = answers(passage, entry.items)
    for kind, spans in ((Mark.STATE, entry.state_tags), (Mark.MISSED, entry.missed_tags)):
        for words in (words_under(passage, span) for span in spans):
            marks[words, Mark.TAG] = marks[words, kind] = 1
    _mark_topics(passage, entry, marks)
    care, tones = frozenset([entry.care]), fitting_tones([entry.tone] if entry.tone else [])
    return Example(entry.text, passage.words, marks, quotes, care, tones, vague=0)


def _mark_topics(passage: Passage, entry: DayEntry, marks: Answers) -> None:
    """A commitment is about the tags inside it, other than the person to whom it is owed."""
    tagged = {at for span in entry.tags for at in words_under(passage, span)}
    for item in entry.items:
        told = words_under(passage, item.span)
        topic = [at for at in told if at in tagged and marks[at, Mark.PERSON] == 0]
        if item.mark is Mark.COMMITMENT and topic:
            marks[told, Mark.TOPIC] = [at in topic for at in told]
    marks[marks[:, Mark.PERSON] == 1, Mark.TOPIC] = 0
