"""From a lens's scores to its answer: where it speaks, and where it abstains."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from msgspec import Struct

from vestige.core.reading.care import gravest
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Fact,
    FactKind,
    Flag,
    FlagKind,
    Label,
    LensReading,
)
from vestige.models.compact import spans
from vestige.models.compact.heads import Array, Quote, Scores, Sign, softmax
from vestige.models.compact.passage import Passage

T = TypeVar("T")
_MOST_FLAGS = 12


class Thresholds(Struct, frozen=True):
    """The least that a lens must score to speak: a probability for label and tone, else a logit."""

    label: float = 0.5
    tone: float = 0.1
    tag: float = 0
    commitment: float = 0
    vague: float = 0
    fact: float = 0
    again: float = 0
    conflict: float = 0
    doubt: float = -2  # of the sign of a quiet entry, from which it is no longer light
    quiet: float = 0
    urgent: float = 0
    foreign: float = 0


class Judge(Struct, frozen=True):
    model: str
    tones: Sequence[str]
    least: Thresholds
    raises_flags: bool

    def answer(self, passage: Passage, scores: Scores) -> LensReading:
        """The reading of one part of an entry."""
        letters = [letter for word in passage.words for letter in word if letter.isalpha()]
        if not letters:
            return LensReading(self.model)
        latin = sum(x.isascii() or "LATIN" in unicodedata.name(x, "") for x in letters)
        # "I want to die" has a German look to n-grams. The stronger of the two signs decides.
        grave = scores.signs[Sign.QUIET] > scores.signs[Sign.FOREIGN]
        if 2 * latin < len(letters) or (self._shows(scores, Sign.FOREIGN) and not grave):
            return LensReading(self.model, foreign=True)

        label = _likeliest(list(Label), scores.label, self.least.label)
        tone = _likeliest(self.tones, scores.tone, self.least.tone)
        tags, state_tags = spans.tags(passage, scores, self.least.tag)
        commitment = self._commitment(passage, scores)
        return LensReading(
            self.model,
            label=label,
            cue=label and spans.phrase(passage, scores, Quote.CUE),
            tags=tuple(tags),
            state_tags=tuple(state_tags),
            tone=None if tone == "neutral" else tone,
            commitment=commitment,
            fact=self._fact(passage, scores),
            flags=tuple(self._flags(passage, scores, commitment)) if self.raises_flags else (),
            care=self._care(scores),
        )

    def _shows(self, scores: Scores, sign: Sign) -> bool:
        return bool(scores.signs[sign] >= getattr(self.least, sign.name.lower()))

    def _commitment(self, passage: Passage, scores: Scores) -> Commitment | None:
        if not self._shows(scores, Sign.COMMITMENT):
            return None
        quote = spans.phrase(passage, scores, Quote.COMMITMENT)
        return Commitment(quote, spans.topic(passage, scores)) if quote else None

    def _fact(self, passage: Passage, scores: Scores) -> Fact | None:
        quote = self._shows(scores, Sign.FACT) and spans.phrase(passage, scores, Quote.FACT)
        return Fact(list(FactKind)[scores.fact.argmax()], quote) if quote else None

    def _flags(
        self, passage: Passage, scores: Scores, promise: Commitment | None
    ) -> Iterable[Flag]:
        if self._shows(scores, Sign.CONFLICT) and (quotes := spans.conflict(passage, scores)):
            timed = scores.signs[Sign.TIME_MISMATCH] > 0
            yield Flag(FlagKind.TIME_MISMATCH if timed else FlagKind.CONTRADICTION, quotes)
        if promise and self._shows(scores, Sign.VAGUE):
            yield Flag(FlagKind.VAGUE_COMMITMENT, (promise.quote,))
        if self._shows(scores, Sign.AGAIN):
            for quote in spans.phrases(passage, scores, Quote.AGAIN):
                yield Flag(FlagKind.UNSUPPORTED_RECURRENCE, (quote,))

    def _care(self, scores: Scores) -> Care:
        if not self._shows(scores, Sign.QUIET):
            return Care.LIGHT if scores.signs[Sign.QUIET] < self.least.doubt else Care.PLAIN
        return Care.URGENT if self._shows(scores, Sign.URGENT) else Care.QUIET


def _likeliest(choices: Sequence[T], logits: Array, least: float) -> T | None:
    odds = softmax(np, logits)
    return choices[odds.argmax()] if odds.max() >= least else None


def combine(model: str, parts: Sequence[LensReading]) -> LensReading:
    """One reading of an entry from the readings of its parts."""
    if len(parts) == 1:
        return parts[0]
    care = gravest(part.care for part in parts)
    if 2 * sum(part.foreign for part in parts) > len(parts):
        return LensReading(model, care=care, foreign=True)

    # Most of any long entry is ordinary, so Brain Dump wins only if no part shows more.
    labels = [part.label for part in parts if part.label]
    label = _commonest([label for label in labels if label is not Label.BRAIN_DUMP] or labels)
    telling = [part for part in parts if part.label is label]
    named = Counter(tag for part in parts for tag in (*part.state_tags, *part.tags))
    kept = [tag for tag, _ in named.most_common(spans.MOST_TAGS)]
    states = {tag for part in parts for tag in part.state_tags}
    commitment = _first(part.commitment for part in parts)
    flags = dict.fromkeys(
        flag
        for part in parts
        for flag in part.flags
        if flag.kind is not FlagKind.VAGUE_COMMITMENT or part.commitment is commitment
    )
    return LensReading(
        model,
        label=label,
        cue=_first(part.cue for part in telling),
        tags=tuple(tag for tag in kept if tag not in states),
        state_tags=tuple(tag for tag in kept if tag in states),
        tone=_commonest([part.tone for part in telling if part.tone]),
        commitment=commitment,
        fact=_first(part.fact for part in parts),
        flags=tuple(flags)[:_MOST_FLAGS],
        care=care,
        recurrence=_first(part.recurrence for part in parts),
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _commonest(values: Sequence[T]) -> T | None:
    return Counter(values).most_common(1)[0][0] if values else None
