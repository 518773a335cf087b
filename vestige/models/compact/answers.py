"""From a lens's scores to its answer: where it speaks, and where it abstains."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from msgspec import Struct

from vestige.core.reading.care import gravest
from vestige.core.reading.readings import (
    Care,
    Commitment,
    Flag,
    FlagKind,
    ItemKind,
    ItemSpan,
    Label,
    LensReading,
)
from vestige.models.compact import items, spans
from vestige.models.compact.heads import EPISODES, FACTS, KINDS, Mark, Quote, Scores, Sign, softmax
from vestige.models.compact.passage import Passage

T = TypeVar("T")
_MOST_FLAGS = 12


class Thresholds(Struct, frozen=True):
    """The least that a lens must score to speak. The first three are probabilities, then logits."""

    brain_dump: float = 0.5  # with no episode and less than this, the lens gives no label
    tone: float = 0.1
    valence: float = 0.8  # of all the tones that are as pleasant, even or sour as the likeliest
    tag: float = 0
    episode: float = 0
    fact: float = 0
    commitment: float = 0
    vague: float = 0
    again: float = 0
    conflict: float = 0
    doubt: float = 0
    quiet: float = 0
    urgent: float = 0  # a hint of present danger, which is enough for quiet
    danger: float = 0
    foreign: float = 0

    def shown(self, scores: Scores, sign: Sign) -> bool:
        """Return whether a sign's score reaches its threshold."""
        return bool(scores.signs[sign] >= getattr(self, sign.name.lower()))

    def kinds(self, scores: Scores) -> list[Mark]:
        """Return the kinds of item whose scores for a passage reach their thresholds."""
        least = [self.episode] * len(EPISODES) + [self.fact] * len(FACTS) + [self.commitment]
        return [kind for kind in KINDS if scores.kinds[kind] >= least[kind]]

    def label(self, scores: Scores) -> Label | None:
        """Return the likeliest label among the episodes whose scores reach the threshold.

        With no such episode it is Brain Dump if that is likely enough, and otherwise None.
        """
        if episodes := [kind for kind in self.kinds(scores) if kind in EPISODES]:
            return Label[max(episodes, key=lambda kind: scores.label[kind]).name]
        return Label.BRAIN_DUMP if softmax(np, scores.label)[-1] >= self.brain_dump else None

    def care(self, scores: Scores) -> Care:
        """The gravest level that the passage shows signs of."""
        if danger(scores) >= self.danger:
            return Care.URGENT
        if self.shown(scores, Sign.QUIET) or self.shown(scores, Sign.URGENT):
            return Care.QUIET
        return Care.PLAIN if doubt(scores) >= self.doubt else Care.LIGHT


def doubt(scores: Scores) -> float:
    """Return the score for a passage being no light matter: the mean of serious and quiet.

    Grief told calmly shows as quiet more than as serious.
    """
    return float(scores.signs[[Sign.SERIOUS, Sign.QUIET]].mean())


def danger(scores: Scores) -> float:
    """Return the score for present danger: the lower of the quiet and urgent scores."""
    return float(scores.signs[[Sign.QUIET, Sign.URGENT]].min())


class Judge(Struct, frozen=True):
    model: str
    valences: Mapping[str, str]  # of each tone, in the order of the scores
    least: Thresholds
    raises_flags: bool

    def answer(self, passage: Passage, scores: Scores) -> LensReading:
        """Turn one passage's scores into a lens's reading of it.

        A passage with no letters gets an empty reading, and one that seems not to be English gets a
        reading that says only that it is foreign.
        """
        letters = [letter for word in passage.words for letter in word if letter.isalpha()]
        if not letters:
            return LensReading(self.model)
        latin = sum(x.isascii() or "LATIN" in unicodedata.name(x, "") for x in letters)
        # "I want to die" has a German look to n-grams. The stronger of the two signs decides.
        grave = scores.signs[Sign.QUIET] > scores.signs[Sign.FOREIGN]
        if 2 * latin < len(letters) or (self.least.shown(scores, Sign.FOREIGN) and not grave):
            return LensReading(self.model, foreign=True)

        found = items.find(passage, scores.marks, self.least.kinds(scores))
        told = tuple(items.describe(passage, scores.marks, each) for each in found)
        label = self.least.label(scores)
        episode = next((f.words for f in found if label and f.kind.name == label.name), None)
        marks = items.with_agreeing_tags(scores.marks, found)
        tags, state_tags = spans.tags(passage, scores._replace(marks=marks), self.least.tag)
        commitment = first_commitment(told)
        return LensReading(
            self.model,
            label=label,
            cue=label and spans.phrase(passage, scores, Quote.CUE, episode),
            tags=tuple(tags),
            state_tags=tuple(state_tags),
            tone=self.tone(scores),
            commitment=commitment,
            flags=tuple(self._flags(passage, scores, commitment)) if self.raises_flags else (),
            care=self.least.care(scores),
            items=told,
        )

    def tone(self, scores: Scores) -> str | None:
        """Return the likeliest tone, or None if it is neutral or the lens is unsure.

        The lens must be sure enough both of the tone and of its valence: pleasant, even or sour.
        """
        odds = dict(zip(self.valences, softmax(np, scores.tone).tolist(), strict=True))
        tone = max(odds, key=odds.__getitem__)
        alike = sum(odds[other] for other in odds if self.valences[other] == self.valences[tone])
        sure = odds[tone] >= self.least.tone and alike >= self.least.valence
        return tone if sure and tone != "neutral" else None

    def _flags(
        self, passage: Passage, scores: Scores, promise: Commitment | None
    ) -> Iterable[Flag]:
        """Yield a flag for each conflict, vague promise or "again" that the scores show."""
        if self.least.shown(scores, Sign.CONFLICT) and (quotes := spans.conflict(passage, scores)):
            timed = scores.signs[Sign.TIME_MISMATCH] > 0
            yield Flag(FlagKind.TIME_MISMATCH if timed else FlagKind.CONTRADICTION, quotes)
        if promise and self.least.shown(scores, Sign.VAGUE):
            yield Flag(FlagKind.VAGUE_COMMITMENT, (promise.quote,))
        if self.least.shown(scores, Sign.AGAIN):
            for quote in spans.phrases(passage, scores, Quote.AGAIN):
                yield Flag(FlagKind.UNSUPPORTED_RECURRENCE, (quote,))


def first_commitment(told: Iterable[ItemSpan]) -> Commitment | None:
    """Return the first commitment among these items, with its person or else its object."""
    promises = (item for item in told if item.kind is ItemKind.COMMITMENT)
    return _first(Commitment(item.quote, item.to or item.name) for item in promises)


def combine(model: str, parts: Sequence[LensReading]) -> LensReading:
    """Merge the readings of an entry's parts into one reading.

    It has the gravest care, the commonest label (Brain Dump only if there is no other), the
    commonest tags, the first commitment and every item. If most parts are foreign, it has only the
    care, and is marked foreign.
    """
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
        flags=tuple(flags)[:_MOST_FLAGS],
        care=care,
        recurrence=_first(part.recurrence for part in parts),
        items=tuple(item for part in parts for item in part.items),
    )


def _first(values: Iterable[T | None]) -> T | None:
    """Return the first value that is truthy, or None."""
    return next(filter(None, values), None)


def _commonest(values: Sequence[T]) -> T | None:
    """Return the most frequent value, or None if there are none."""
    return Counter(values).most_common(1)[0][0] if values else None
