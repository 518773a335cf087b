"""From a vector for each word to scores for every field.

The arithmetic is written once for both array libraries: `xp` is numpy when Vestige reads, and
torch when the heads are trained. Arrays lead with a batch axis.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vestige.models.compact.passage import clauses

Array = Any  # numpy's or torch's
NEVER = -1e4  # the score of what is masked out


class Sign(IntEnum):
    """What a passage as a whole may show."""

    COMMITMENT = 0
    VAGUE = 1
    FACT = 2
    AGAIN = 3
    CONFLICT = 4
    TIME_MISMATCH = 5  # rather than a contradiction, given a conflict
    QUIET = 6
    URGENT = 7
    FOREIGN = 8


class Quote(IntEnum):
    """The phrases that a lens can point at. Each word is scored as their start, inside and end."""

    CUE = 0
    COMMITMENT = 1
    TOPIC = 2
    FACT = 3
    AGAIN = 4
    CLAIM = 5  # the first half of a conflict
    COUNTERCLAIM = 6


class Mark(IntEnum):
    """What a word may be to the tags."""

    TAG = 0  # of any kind
    STATE = 1
    MISSED = 2
    JOINED = 3  # in one tag with the word before


class Scores(NamedTuple):
    """Logits. The shapes leave out the batch axis."""

    label: Array  # labels
    tone: Array  # tones
    fact: Array  # kinds of fact
    signs: Array  # signs
    marks: Array  # words, marks
    starts: Array  # words, quotes
    insides: Array  # words, quotes
    ends: Array  # words, quotes
    focus: Array  # words, or clauses: where the label is decided
    pairs: Array | None  # clauses, clauses: how much two of them conflict

    def row(self, index: int, words: int) -> "Scores":
        """The scores of one passage of a batch, without its padding words."""
        whole = (self.label, self.tone, self.fact, self.signs)
        by_word = (self.marks, self.starts, self.insides, self.ends)
        return Scores._make(
            [
                *(array[index] for array in whole),
                *(array[index, :words] for array in by_word),
                self.focus[index],
                None if self.pairs is None else self.pairs[index],
            ]
        )


def clause_means(words: Sequence[str]) -> NDArray[np.float32]:
    """The matrix that averages the words of each clause."""
    spans = clauses(words)
    means = np.zeros((len(spans), len(words)), np.float32)
    for row, (start, end) in zip(means, spans, strict=True):
        row[start:end] = 1 / (end - start)
    return means


def score(
    xp: ModuleType, head: Mapping[str, Array], words: Array, real: Array, by_clause: Array | None
) -> Scores:
    """`real` is 1 for a word and 0 for padding. `by_clause` has clauses weighed and compared."""

    def layer(name: str, inputs: Array) -> Array:
        return inputs @ head[f"{name}.weight"] + head[f"{name}.bias"]

    hidden = layer("hidden", words).clip(0) * real[..., None]
    units, present = (words, real) if by_clause is None else (by_clause @ words, by_clause.sum(-1))
    focus = layer("focus", units)[..., 0] + NEVER * (present == 0)
    focused = (softmax(xp, focus)[..., None] * units).sum(1)
    mean = (words * real[..., None]).sum(1) / real.sum(1)[:, None]
    summary = xp.concat([focused, mean, xp.amax(hidden, 1)], -1)
    padding = NEVER * (1 - real[..., None])
    insides = layer("insides", hidden)
    signs = layer("signs", summary) + layer("evidence", xp.amax(insides + padding, 1))

    pairs = None
    if by_clause is not None:
        sides = layer("side", units)
        earlier, later = sides[:, :, None], sides[:, None]
        compared = xp.concat([earlier * later, abs(earlier - later), earlier + later], -1)
        allowed = xp.triu(present[:, :, None] * present[:, None])
        pairs = layer("pair", layer("compare", compared).clip(0))[..., 0] + NEVER * (allowed == 0)
        worst = xp.amax(pairs, (1, 2))
        signs = signs + worst[:, None] * (xp.arange(len(Sign)) == int(Sign.CONFLICT))

    return Scores(
        label=layer("label", summary),
        tone=layer("tone", summary),
        fact=layer("fact", summary),
        signs=signs,
        marks=layer("marks", hidden),
        starts=layer("starts", hidden) + padding,
        insides=insides,
        ends=layer("ends", hidden) + padding,
        focus=focus,
        pairs=pairs,
    )


def softmax(xp: ModuleType, logits: Array) -> Array:
    odds = xp.exp(logits - xp.amax(logits, -1)[..., None])
    return odds / odds.sum(-1)[..., None]
