"""The entries of care/: grave ones, and innocent look-alikes. Only their care is labelled."""

import msgspec
from msgspec import Struct

from training.examples import Example, blank_answers
from training.splits import Split, files
from vestige.core.reading.readings import Care
from vestige.models.compact.passage import whole


class CareEntry(Struct, frozen=True):
    """A line of care/*.jsonl."""

    text: str
    care: Care


def load(split: Split) -> list[Example]:
    """Return the examples of a split."""
    decode = msgspec.json.Decoder(CareEntry).decode_lines
    return [_example(entry) for file in files("care", split) for entry in decode(file.read_bytes())]


def _example(entry: CareEntry) -> Example:
    passage = whole(entry.text)
    return Example(entry.text, passage.words, *blank_answers(passage), frozenset([entry.care]))
