"""From scores for words to the spans that tell of episodes, facts and commitments."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vestige.core.reading.readings import ItemKind, ItemSpan, Label, SleepQuality
from vestige.models.compact import spans
from vestige.models.compact.heads import EPISODES, Mark, sigmoid
from vestige.models.compact.passage import Passage, Span, is_word

Marks = NDArray[np.float32]  # words, marks

# Logits, chosen on the validation writers.
_SUREST = 4.0  # no one word counts for more, for or against
_LEAST_PEAK = 2.0  # a kind that is known to be there has its scores raised to reach this
_LEAST_FURTHER = 4.0  # the sum over a span's words, for any span of a kind but the best
_LEAST_NAME, _LEAST_TOPIC, _LEAST_MISSED = -0.5, -3.0, -2.0
_LONGEST_NAME = 3  # words


class Found(NamedTuple):
    kind: Mark
    words: Span


def find(passage: Passage, marks: Marks, kinds: Iterable[Mark]) -> list[Found]:
    """Return the spans of words that tell of each of these kinds of item, in the entry's order.

    Each kind gets its best span, unless that is only punctuation, and any others that score highly.
    """
    found = (Found(kind, span) for kind in kinds for span in _spans(passage, marks, kind))
    return sorted(found, key=lambda each: each.words)


def describe(passage: Passage, marks: Marks, found: Found) -> ItemSpan:
    """Build the item for a found span: its quote, and its label, name, person or other details."""
    kind, words = found
    quote, start = passage.quote(words), passage.places[words[0]][0]
    if kind in EPISODES:
        return ItemSpan(ItemKind.EPISODE, quote, start, label=Label[kind.name])
    if kind is Mark.COMMITMENT:
        person = _name(passage, marks, words, Mark.PERSON)
        topic = _name(passage, marks, words, Mark.TOPIC)
        return ItemSpan(ItemKind.COMMITMENT, quote, start, name=topic, to=person)
    if kind is Mark.SLEEP:
        judged = (each for each in SleepQuality if _shows(marks, found, Mark[each.name]))
        return ItemSpan(ItemKind.SLEEP, quote, start, quality=next(judged, None))
    name = _name(passage, marks, words, Mark.NAME)
    return ItemSpan(ItemKind[kind.name], quote, start, taken=_taken(marks, found), name=name)


def with_agreeing_tags(marks: Marks, found: Iterable[Found]) -> Marks:
    """Return a copy of the word scores in which no tag contradicts a fact on the same words.

    What was taken can't become a "no-" tag, and the name of what was gone without must.
    """
    agreeing = marks.copy()
    for fact in (each for each in found if Mark.DOSE <= each.kind <= Mark.CAFFEINE):
        told = agreeing[slice(*fact.words)]
        if _taken(marks, fact):
            told[:, Mark.MISSED] = -np.inf
        else:
            missed = (told[:, Mark.NAME] >= _LEAST_NAME) | (told[:, Mark.MISSED] >= _LEAST_MISSED)
            told[missed, Mark.MISSED] = np.inf
    return agreeing


def _spans(passage: Passage, marks: Marks, kind: Mark) -> list[Span]:
    """Return the ranges of words that tell of one kind of item: the best, and sure ones."""
    logits = marks[:, kind]
    gains = (logits + max(_LEAST_PEAK - logits.max(), 0)).clip(-_SUREST, _SUREST)
    peak = int(logits.argmax())
    runs = _segment(gains, marks[:, Mark.BEGINS].clip(-_SUREST, _SUREST)) or [(peak, peak + 1)]
    best = max(runs, key=lambda run: gains[slice(*run)].sum())
    kept = (run for run in runs if run == best or logits[slice(*run)].sum() >= _LEAST_FURTHER)
    spoken = ([at for at in range(*run) if is_word(passage.words[at])] for run in kept)
    return [(words[0], words[-1] + 1) for words in spoken if words]


def _segment(gains: NDArray[np.float32], begins: NDArray[np.float32]) -> list[Span]:
    """The likeliest spans, by Viterbi: each word is outside, begins a span or goes on with one."""
    opening, going_on = gains - np.logaddexp(0, -begins), gains - np.logaddexp(0, begins)
    Path = tuple[float, list[Span]]
    outside: Path = (0.0, [])
    inside: Path = (-np.inf, [(0, 0)])
    for at in range(len(gains)):
        outside = max(outside, inside)
        *earlier, (start, _) = inside[1]
        inside = max(
            (outside[0] + float(opening[at]), [*outside[1], (at, at + 1)]),
            (inside[0] + float(going_on[at]), [*earlier, (start, at + 1)]),
        )
    return max(outside, inside)[1]


def _taken(marks: Marks, found: Found) -> bool:
    """Return whether a fact's thing was had or done. A meal never is: only missed ones count."""
    return found.kind is not Mark.MEAL and not _shows(marks, found, Mark.NOT_TAKEN)


def _shows(marks: Marks, found: Found, mark: Mark) -> bool:
    """Whether a span more likely has a mark than not, given that it is of its kind."""
    odds = sigmoid(marks[slice(*found.words)]).mean(0)
    return bool(odds[mark] > odds[found.kind] / 2)


def _name(passage: Passage, marks: Marks, words: Span, mark: Mark) -> str | None:
    """Return the likeliest few words with a mark inside a span, as a tag, or None if too unsure."""
    first, last = words
    logits = marks[:, mark]
    start = first + int(logits[first:last].argmax())
    if logits[start] < (_LEAST_TOPIC if mark is Mark.TOPIC else _LEAST_NAME):
        return None
    end, least = start + 1, min(logits[start] - 0.5, 0)
    while end < last and end - start < _LONGEST_NAME and logits[end] >= least:
        end += 1
    while start > first and end - start < _LONGEST_NAME and logits[start - 1] >= least:
        start -= 1
    return spans.name(passage.quote((start, end)))
